package host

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

// A Windower is an Embedder that can say which parts of a text its last vectors stand for.
type Windower interface {
	// Windows returns the characters at which each starts and ends, or nil.
	Windows(text string) [][2]int
}

// Windows returns the parts of a text that its last vectors stand for, or nil if the embedder cannot say.
func (h *Host) Windows(text string) (spans []memory.Span) {
	cache, ok := h.Embedder.(*cachingEmbedder)
	if !ok {
		return nil
	}
	if windower, ok := cache.Embedder.(Windower); ok {
		for _, place := range windower.Windows(text) {
			spans = append(spans, memory.Span{Start: place[0], End: place[1]})
		}
	}
	return spans
}

// A Reranker reads a query together with each text, which is slower than comparing vectors, and more exact.
type Reranker interface {
	// Load returns at once if the model is ready.
	Load(ctx context.Context) error
	// Relevance returns a logit for each text.
	Relevance(ctx context.Context, query string, texts []string) ([]float64, error)
}

const (
	cachedQueries = 2048

	// How long an embedder may take, which for an endpoint includes its retries.
	queryEmbedTime  = 5 * time.Second
	absorbEmbedTime = 6 * time.Second
	bulkEmbedTime   = 10 * time.Minute
)

// A cachingEmbedder remembers the vectors of recent queries. It never remembers a failure.
type cachingEmbedder struct {
	Embedder
	queries  *lru.Cache[string, []int16]
	observer Observer
}

func withQueryCache(embedder Embedder, observer Observer) Embedder {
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

// ForgetQueries empties the cache of queries, which may quote what has been destroyed.
func (h *Host) ForgetQueries() {
	for _, embedder := range []Embedder{h.Embedder, h.Multilingual} {
		if caching, ok := embedder.(*cachingEmbedder); ok {
			caching.queries.Purge()
		}
	}
}

// QueryVector returns nil where no embedder answers: the search then goes by keyword.
func (c Call) QueryVector(ctx context.Context, text string) []int16 {
	if c.Embedder == nil {
		return nil
	}
	bounded, cancel := context.WithTimeout(ctx, queryEmbedTime)
	defer cancel()
	vector, err := c.Embedder.EmbedQuery(bounded, text)
	if err != nil {
		c.noteEmbedderFailure(ctx, err)
		return nil
	}
	return vector
}

// Embeddings returns nil where no embedder answers: the vectors are then filled in later.
func (c Call) Embeddings(ctx context.Context, texts []string) []memory.Embedding {
	if c.Embedder == nil {
		return nil
	}
	bounded, cancel := context.WithTimeout(ctx, absorbEmbedTime)
	defer cancel()
	embeddings, err := c.Embedder.EmbedDocuments(bounded, texts)
	if err != nil {
		c.noteEmbedderFailure(ctx, err)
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
func (h *Host) noteEmbedderFailure(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	h.Observer.EmbedderFailed()
	if !errors.Is(err, model.ErrUnavailable) {
		h.Log.WarnContext(ctx, "the embedder failed; going on without vectors", "error", err)
	}
}

// CheckModel reports whether this process's vectors, of which sample may be one, fit the store's.
func (c Call) CheckModel(snapshot *corpus.Snapshot, sample []int16) error {
	stored, dimension := snapshot.Head().Model, snapshot.Dimension()
	switch {
	case c.Embedder == nil || stored == "":
		return nil
	case stored != c.Embedder.Name():
		return modelMismatch(stored, c.Embedder.Name())
	case sample != nil && dimension != 0 && len(sample) != dimension:
		const form = "%s in %d dimensions"
		return modelMismatch(fmt.Sprintf(form, stored, dimension), fmt.Sprintf(form, stored, len(sample)))
	}
	return nil
}
