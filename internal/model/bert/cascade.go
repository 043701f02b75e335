package bert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// A Cascade is a DeBERTa-v3 under an adapter with two heads. The screen reads the lower layers'
// state, and only the sequences that it passes go through the upper ones to the classifier.
// It is safe for concurrent use.
type Cascade struct {
	lower, upper       Model // the lower has the embeddings
	screen, classifier cascadeHead
}

// A cascadeHead reads the mean of a sequence's hidden states, and how close its two texts are.
type cascadeHead struct{ state, closeness dense }

func (l *loader) cascadeHead(name string, outputs int) cascadeHead {
	return cascadeHead{l.dense(name, outputs), dense{l.appendFloats(nil, name+".closeness", outputs, len(Closeness{})), make([]float32, outputs)}}
}

func (h cascadeHead) apply(mean []float32, closeness Closeness) []float32 {
	logits := h.state.apply(mean)
	add(logits, h.closeness.apply(closeness[:]))
	return logits
}

// Closeness is the two measures of a sequence that the heads read besides its text.
type Closeness [2]float32

// A Shape is what an adapter was trained for.
type Shape struct {
	Tokens       int // in the longest sequence
	Types        int // of token
	ScreenLayers int
	Classes      int
}

// LoadCascade reads config.json and model.safetensors from dir. The adapter is in safetensors too.
func LoadCascade(dir string, adapter []byte, shape Shape) (*Cascade, error) {
	config, err := readConfig(filepath.Join(dir, "config.json"), deberta)
	if err != nil {
		return nil, err
	}
	if config.Layers <= shape.ScreenLayers || config.Positions < shape.Tokens {
		return nil, errors.New("the model is smaller than the adapter's")
	}
	tuned, err := openTensors(bytes.NewReader(adapter), int64(len(adapter)))
	if err != nil {
		return nil, fmt.Errorf("the adapter: %w", err)
	}
	file, err := os.Open(filepath.Join(dir, weightsFile))
	if err != nil {
		return nil, err
	}
	c := new(Cascade)
	weights, err := openWeights(file, config)
	if err == nil {
		err = c.lower.words.index(file, weights, config)
	}
	if err == nil {
		err = c.read(loader{file: weights, adapter: tuned, config: config}, shape)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", file.Name(), err), file.Close())
	}
	return c, nil
}

func (c *Cascade) read(base loader, shape Shape) error {
	config := base.config
	tuned, embeddings, encoder := &loader{file: base.adapter, config: config}, base.under("embeddings."), base.under("encoder.")
	c.lower.types = tuned.table("embeddings.token_type_embeddings", shape.Types)
	c.screen, c.classifier = tuned.cascadeHead("screen", 1), tuned.cascadeHead("classifier", shape.Classes)
	c.lower.embeddingNorm = embeddings.norm("LayerNorm")
	distances := distanceEmbeddings(encoder, shape.Tokens)
	if err := errors.Join(tuned.err, embeddings.err, encoder.err); err != nil {
		return err
	}
	layers := make([]layer, config.Layers)
	config.Positions, config.Types = shape.Tokens, shape.Types
	c.lower.config, c.upper.config = config, config
	c.lower.layers, c.upper.layers = layers[:shape.ScreenLayers], layers[shape.ScreenLayers:]
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range layers {
		group.Go(func() error {
			if err := layers[i].read(base.under(fmt.Sprintf("encoder.layer.%d.", i))); err != nil {
				return err
			}
			layers[i].projectDistances(distances, shape.Tokens, config.Hidden)
			return nil
		})
	}
	return group.Wait()
}

// Vocabulary returns the number of token ids.
func (c *Cascade) Vocabulary() int { return c.lower.Vocabulary() }

// Logits are a Cascade's output for one sequence.
type Logits struct {
	Screen  float32
	Classes []float32 // nil if Screen was too low
}

// Logits classifies the sequences whose screen logit is at least least. Each must have Types, and its closeness.
func (c *Cascade) Logits(ctx context.Context, seqs []Sequence, closeness []Closeness, least float32) ([]Logits, error) {
	embedded := make([]Sequence, len(seqs))
	for i, seq := range seqs {
		var err error
		if embedded[i], err = c.embed(seq); err != nil {
			return nil, fmt.Errorf("sequence %d: %w", i, err)
		}
	}
	means, err := c.lower.Encode(ctx, embedded, Mean)
	if err != nil {
		return nil, err
	}
	logits := make([]Logits, len(seqs))
	var passed []Sequence
	var places []int
	for i, mean := range means {
		if logits[i].Screen = c.screen.apply(mean, closeness[i])[0]; logits[i].Screen >= least {
			passed, places = append(passed, embedded[i]), append(places, i)
		}
	}
	if means, err = c.upper.Encode(ctx, passed, Mean); err != nil {
		return nil, err
	}
	for i, mean := range means {
		logits[places[i]].Classes = c.classifier.apply(mean, closeness[places[i]])
	}
	return logits, nil
}

func (c *Cascade) embed(seq Sequence) (Sequence, error) {
	if err := c.lower.check(seq); err != nil {
		return seq, err
	}
	state := newGrid(len(seq.Tokens), c.lower.Hidden())
	if err := c.lower.words.read(state, seq.Tokens); err != nil {
		return seq, err
	}
	types := newGrid(len(seq.Tokens), c.lower.Hidden())
	for i := range seq.Tokens {
		copy(types.Row(i), c.lower.types.Row(int(seq.Types[i])))
	}
	c.lower.embeddingNorm.ApplyToSum(state, types)
	seq.state = &state
	return seq, nil
}
