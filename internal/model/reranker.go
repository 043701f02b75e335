package model

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/model/bert"
	"github.com/memweir/memweir/internal/model/wordpiece"
)

// pairTokens bounds the time that one text takes. A longer pair is cut.
const pairTokens = 256

// rerankerCooldown keeps each search from waiting for a hub that has just failed.
const rerankerCooldown = time.Minute

// Reranker is a cross-encoder in this process: it reads a query and a text together.
// It is safe for concurrent use.
type Reranker struct {
	source
	reader *once[pairReader]
}

type pairReader struct {
	*openFiles
	tokenizer *wordpiece.Tokenizer
	network   *bert.Classifier
}

// NewReranker checks the options, without using the network or loading the model. A Model of "" is DefaultReranker.
func NewReranker(o LocalOptions) (*Reranker, error) {
	source, err := locate(cmp.Or(o.Model, DefaultReranker), o)
	if err != nil {
		return nil, err
	}
	r := &Reranker{source: source}
	r.reader = newOnce(source.name, rerankerCooldown, r.open)
	return r, nil
}

// Load downloads the model if need be, and loads it, as Local.Load does.
// For a minute after a failure it returns that failure at once.
func (r *Reranker) Load(ctx context.Context) error { return r.reader.load(ctx) }

func (r *Reranker) open(ctx context.Context) (*pairReader, error) {
	if err := r.fetch(ctx, r.tokenizerRepo()); err != nil {
		return nil, err
	}
	if err := checkArchitecture(r.dir); err != nil {
		return nil, err
	}
	files := &openFiles{source: r.source}
	tokenizer, err := converted(files, "reranker.tokens", tokenizerInputs, "", func() (*wordpiece.Tokenizer, error) { return wordpiece.Load(r.dir) })
	if err != nil {
		return nil, err
	}
	if err := r.fetch(ctx, r.repo(weightsFile)); err != nil {
		return nil, err
	}
	network, err := convertedNetwork(files, "reranker.weights", "", func() (*bert.Classifier, error) {
		network, err := bert.LoadClassifier(r.dir)
		if err != nil {
			return nil, fmt.Errorf("not a cross-encoder with one label: %w", err)
		}
		return network, r.quantize(ctx, &network.Model, tokenizer, bert.CLS)
	})
	if err != nil {
		return nil, err
	}
	return &pairReader{files, tokenizer, network}, checkFit(tokenizer, &network.Model, network.MaxPositions())
}

// Relevance returns a logit for each text: the higher, the better it answers the query.
// Until Load has succeeded it returns ErrUnavailable at once.
func (r *Reranker) Relevance(ctx context.Context, query string, texts []string) ([]float64, error) {
	reader, err := r.reader.loaded()
	if err != nil {
		return nil, err
	}
	asked := reader.tokenizer.Encode(query)
	pairs := make([]bert.Sequence, len(texts))
	for i, text := range texts {
		pairs[i] = reader.pair(asked, reader.tokenizer.Encode(text))
	}
	return reader.network.Logits(ctx, pairs)
}

// pair cuts the longer side first.
func (p *pairReader) pair(query, text []int32) bert.Sequence {
	room := min(pairTokens, p.network.MaxPositions()) - 3
	query = query[:min(len(query), max(room/2, room-len(text)))]
	tokens, types := p.tokenizer.FramePair(query, text[:min(len(text), room-len(query))])
	return bert.Sequence{Tokens: tokens, Types: types}
}
