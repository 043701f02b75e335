package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
)

// An Embedder turns text into vectors.
type Embedder interface {
	// Name identifies its vectors in a store.
	Name() string
	EmbedQuery(ctx context.Context, text string) ([]int16, error)
	EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error)
}

const (
	cachedQueries = 2048

	// How long an embedder may take, which for an endpoint includes its retries.
	queryEmbedTime  = 5 * time.Second
	absorbEmbedTime = 6 * time.Second
	bulkEmbedTime   = 10 * time.Minute
)

// thinned drops windows evenly until the embedding has at most that many values. The first and last stay.
func thinned(embedding memory.Embedding, values int) memory.Embedding {
	keep := max(2, values/len(embedding[0]))
	if len(embedding) <= keep {
		return embedding
	}
	kept := make(memory.Embedding, keep)
	for i := range kept {
		kept[i] = embedding[i*(len(embedding)-1)/(keep-1)]
	}
	return kept
}

// A cachingEmbedder remembers the vectors of recent queries. It never remembers a failure.
type cachingEmbedder struct {
	Embedder
	queries  *lru.Cache[string, []int16]
	observer Observer
}

func newCachingEmbedder(embedder Embedder, observer Observer) *cachingEmbedder {
	if embedder == nil {
		return nil
	}
	queries, _ := lru.New[string, []int16](cachedQueries) // only a size below 1 is an error
	return &cachingEmbedder{Embedder: embedder, queries: queries, observer: observer}
}

func (e *cachingEmbedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	vector, found := e.queries.Get(text)
	e.observer.QueryVectorSought(found)
	if found {
		return vector, nil
	}
	vector, err := e.Embedder.EmbedQuery(ctx, text)
	if err == nil {
		e.queries.Add(text, vector)
	}
	return vector, err
}

// queryVector returns nil where no embedder answers: the search then goes by keyword.
func (s *Service) queryVector(ctx context.Context, text string) []int16 {
	if s.embedder == nil {
		return nil
	}
	bounded, cancel := context.WithTimeout(ctx, queryEmbedTime)
	defer cancel()
	vector, err := s.embedder.EmbedQuery(bounded, text)
	if err != nil {
		s.noteEmbedderFailure(ctx, err)
		return nil
	}
	return vector
}

// embeddings returns nil where no embedder answers: the vectors are then filled in later.
func (s *Service) embeddings(ctx context.Context, texts []string) []memory.Embedding {
	if s.embedder == nil {
		return nil
	}
	bounded, cancel := context.WithTimeout(ctx, absorbEmbedTime)
	defer cancel()
	embeddings, err := s.embedder.EmbedDocuments(bounded, texts)
	if err != nil {
		s.noteEmbedderFailure(ctx, err)
		return nil
	}
	windows := 0
	for _, embedding := range embeddings {
		windows += len(embedding)
	}
	if windows*len(embeddings[0][0]) > memory.MaxVectorValues {
		return nil // they would not fit the commit
	}
	return embeddings
}

// noteEmbedderFailure logs nothing about a model that is not there yet, which whoever loads it reports.
func (s *Service) noteEmbedderFailure(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	s.observer.EmbedderFailed()
	if !errors.Is(err, model.ErrUnavailable) {
		s.log.WarnContext(ctx, "the embedder failed; going on without vectors", "error", err)
	}
}

// checkModel reports whether this process's vectors, of which sample may be one, fit the store's.
func (s *Service) checkModel(snapshot *corpus.Snapshot, sample []int16) error {
	stored, dimension := snapshot.Head().Model, snapshot.Dimension()
	switch {
	case s.embedder == nil || stored == "":
		return nil
	case stored != s.embedder.Name():
		return &ModelMismatchError{Stored: stored, Configured: s.embedder.Name()}
	case sample != nil && dimension != 0 && len(sample) != dimension:
		const form = "%s in %d dimensions"
		return &ModelMismatchError{Stored: fmt.Sprintf(form, stored, dimension), Configured: fmt.Sprintf(form, stored, len(sample))}
	}
	return nil
}
