package bert

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// config is the part of a Hugging Face config.json that shapes the computation.
type config struct {
	ModelType    string `json:"model_type"`
	Activation   string `json:"hidden_act"`
	PositionType string `json:"position_embedding_type"`
	IsDecoder    bool   `json:"is_decoder"`
	sizes
}

// sizes is all of a config that a loaded model needs.
type sizes struct {
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Positions    int     `json:"max_position_embeddings"`
	Vocabulary   int     `json:"vocab_size"`
	Types        int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`
	Buckets      int     `json:"position_buckets"` // of DeBERTa's distances
}

// The values of model_type.
const (
	bert    = "bert"
	deberta = "deberta-v2" // and v3
)

func readConfig(path, modelType string) (config, error) {
	c := config{Activation: "gelu", PositionType: "absolute", sizes: sizes{Types: 2, Epsilon: 1e-12}}
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err = json.Unmarshal(text, &c); err == nil {
		err = c.check(modelType)
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c config) check(modelType string) error {
	if modelType == deberta {
		c.Types = 1 // it has none of its own
	}
	switch {
	case c.ModelType != modelType:
		return fmt.Errorf(`model_type is %q, but only %q models run in process for this job`, c.ModelType, modelType)
	case modelType == deberta && (c.Buckets < 4 || c.Buckets >= c.Positions):
		return fmt.Errorf("position_buckets is %d, but must be from 4 to under max_position_embeddings", c.Buckets)
	case c.IsDecoder:
		return errors.New("is_decoder is set, but only encoders are supported")
	case c.Activation != "gelu":
		return fmt.Errorf(`hidden_act is %q, but only "gelu" is supported`, c.Activation)
	case c.PositionType != "absolute":
		return fmt.Errorf(`position_embedding_type is %q, but only "absolute" is supported`, c.PositionType)
	case c.Epsilon <= 0:
		return fmt.Errorf("layer_norm_eps is %v, but must be positive", c.Epsilon)
	}
	return c.checkSizes()
}

func (c config) checkSizes() error {
	for _, size := range []struct {
		name  string
		value int
	}{
		{"hidden_size", c.Hidden}, {"intermediate_size", c.Intermediate}, {"num_hidden_layers", c.Layers},
		{"num_attention_heads", c.Heads}, {"max_position_embeddings", c.Positions},
		{"vocab_size", c.Vocabulary}, {"type_vocab_size", c.Types},
	} {
		if size.value <= 0 {
			return fmt.Errorf("%s is missing or not positive", size.name)
		}
	}
	if c.Hidden%c.Heads != 0 {
		return fmt.Errorf("hidden_size %d is not a multiple of num_attention_heads %d", c.Hidden, c.Heads)
	}
	return nil
}
