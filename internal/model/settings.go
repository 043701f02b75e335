package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/model/bert"
)

// settings is everything about a model but its weights.
type settings struct {
	tokenizer      tokenizer
	pooling        bert.Pooling
	maxTokens      int  // with [CLS] and [SEP]; 0 leaves it to the network
	lowercase      bool // before the tokenizer sees the text
	queryPrefix    []int32
	documentPrefix []int32
	stops          []int32 // the tokens that end a sentence
}

func readSettings(files *openFiles) (settings, error) {
	dir, p := files.dir, files.profile
	tokenizer, err := converted(files, "embedder.tokens", tokenizerInputs, "", func() (*eitherTokenizer, error) {
		loaded, err := loadTokenizer(dir)
		return &eitherTokenizer{loaded}, err
	})
	if err != nil {
		return settings{}, err
	}
	var sentence struct {
		MaxTokens int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	pooling, err := readPooling(dir)
	if err != nil {
		return settings{}, err
	}
	if err := checkArchitecture(dir); err != nil {
		return settings{}, err
	}
	if err := checkModules(dir); err != nil {
		return settings{}, err
	}
	if err := readOptional(dir, sentenceFile, &sentence); err != nil {
		return settings{}, err
	}
	return settings{
		tokenizer:      tokenizer,
		pooling:        pooling,
		maxTokens:      cmp.Or(sentence.MaxTokens, p.maxTokens),
		lowercase:      sentence.Lowercase,
		queryPrefix:    tokenizer.Encode(p.queryPrefix),
		documentPrefix: tokenizer.Encode(p.documentPrefix),
		stops:          stopTokens(tokenizer),
	}, nil
}

// readPooling defaults to the mean, as sentence-transformers does.
func readPooling(dir string) (bert.Pooling, error) {
	var config map[string]any
	if err := readOptional(dir, poolingFile, &config); err != nil {
		return bert.Mean, err
	}
	switch mode := strings.Join(poolingModes(config), " and "); mode {
	case "", "mean", "mean_tokens":
		return bert.Mean, nil
	case "cls", "cls_token":
		return bert.CLS, nil
	default:
		return bert.Mean, fmt.Errorf("%s: pooling by %q is not supported, only by the mean or [CLS]", poolingFile, mode)
	}
}

// poolingModes reads both layouts: a named mode, or a flag for each mode.
func poolingModes(config map[string]any) []string {
	if mode := config["pooling_mode"]; mode != nil {
		return []string{fmt.Sprint(mode)}
	}
	var modes []string
	for key, value := range config {
		on, _ := value.(bool)
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && on {
			modes = append(modes, mode)
		}
	}
	slices.Sort(modes)
	return modes
}

func checkArchitecture(dir string) error {
	config := struct {
		Type string `json:"model_type"`
	}{"bert"}
	if err := readOptional(dir, configFile, &config); err != nil {
		return err
	}
	if config.Type != "bert" {
		return fmt.Errorf("%s: the architecture is %q, and only BERT is supported", configFile, config.Type)
	}
	return nil
}

// checkModules refuses a model with a further layer, without which its vectors
// would be silently wrong.
func checkModules(dir string) error {
	var modules []struct{ Type string }
	if err := readOptional(dir, modulesFile, &modules); err != nil {
		return err
	}
	for _, module := range modules {
		kind := module.Type[strings.LastIndex(module.Type, ".")+1:]
		if !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, kind) {
			return fmt.Errorf("%s: a %q layer is not supported", modulesFile, kind)
		}
	}
	return nil
}

// readOptional decodes a JSON file, and leaves into alone if there is none.
func readOptional(dir, file string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(file)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}
