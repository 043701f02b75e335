package model

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/memweir/memweir/internal/model/bert"
	"github.com/memweir/memweir/internal/vec"
)

// shortestInput is the least input length that leaves room for windows.
const shortestInput = 32

// encoder is a loaded model.
type encoder struct {
	files *openFiles
	settings
	network *bert.Model
}

func newEncoder(ctx context.Context, files *openFiles, s settings) (*encoder, error) {
	network, err := convertedNetwork(files, "embedder.weights", fmt.Sprint(s.pooling), func() (*bert.Model, error) {
		network, err := bert.Load(files.dir)
		if err != nil {
			return nil, err
		}
		return network, files.quantize(ctx, network, s.tokenizer, s.pooling)
	})
	if err != nil {
		return nil, err
	}
	s.maxTokens = min(cmp.Or(s.maxTokens, network.MaxPositions()), network.MaxPositions())
	return &encoder{files: files, settings: s, network: network}, checkFit(s.tokenizer, network, s.maxTokens)
}

func checkFit(tokenizer tokenizer, network *bert.Model, maxTokens int) error {
	if tokenizer.Size() > network.Vocabulary() {
		return fmt.Errorf("the tokenizer has %d tokens, but the weights only %d", tokenizer.Size(), network.Vocabulary())
	}
	if maxTokens < shortestInput {
		return fmt.Errorf("the model reads %d tokens at a time, and at least %d are needed", maxTokens, shortestInput)
	}
	return nil
}

func (e *encoder) embedQuery(ctx context.Context, text string) ([]int16, error) {
	vectors, err := e.encode(ctx, []bert.Sequence{e.sequence(e.queryPrefix, e.tokenize(text))})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

func (e *encoder) embedDocuments(ctx context.Context, texts []string) ([][][]int16, error) {
	var all []bert.Sequence
	counts := make([]int, len(texts))
	for i, text := range texts {
		sequences := e.documentSequences(text)
		all, counts[i] = append(all, sequences...), len(sequences)
	}
	vectors, err := e.encode(ctx, all)
	if err != nil {
		return nil, err
	}
	documents := make([][][]int16, len(texts))
	for i, n := range counts {
		documents[i], vectors = vectors[:n:n], vectors[n:]
	}
	return documents, nil
}

func (e *encoder) documentSequences(text string) []bert.Sequence {
	tokens := e.tokenize(text)
	sequences := []bert.Sequence{e.sequence(e.documentPrefix, tokens)}
	for _, w := range windows(tokens, len(text), e.room(e.documentPrefix), e.stops) {
		sequences = append(sequences, e.sequence(e.documentPrefix, tokens[w.start:w.end]))
	}
	return sequences
}

func (e *encoder) tokenize(text string) []int32 {
	if e.lowercase {
		text = strings.ToLower(text)
	}
	return e.tokenizer.Encode(text)
}

// room is how many tokens of text fit beside the prefix, [CLS] and [SEP].
func (e *encoder) room(prefix []int32) int { return e.maxTokens - len(prefix) - 2 }

// sequence frames as many of the tokens as fit.
func (e *encoder) sequence(prefix, tokens []int32) bert.Sequence {
	framed := e.tokenizer.Frame(prefix, tokens[:min(len(tokens), e.room(prefix))])
	return bert.Sequence{Tokens: framed, Types: make([]int32, len(framed))}
}

func (e *encoder) encode(ctx context.Context, sequences []bert.Sequence) ([][]int16, error) {
	pooled, err := e.network.Encode(ctx, sequences, e.pooling)
	if err != nil {
		return nil, fmt.Errorf("embed: %w", err)
	}
	vectors := make([][]int16, len(pooled))
	for i, v := range pooled {
		vectors[i] = vec.Quantize(v)
	}
	return vectors, nil
}

func (e *encoder) intact() bool { return e.files.intact() }
