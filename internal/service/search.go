package service

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
)

const (
	maxQueryChars = 2000
	maxResults    = 1000
)

// A SearchRequest asks for the Limit memories that best answer Query.
type SearchRequest struct {
	Query string
	Limit int
	// SemanticWeight, from 0 to 1, is the share of meaning against keywords. Nil is the usual one.
	SemanticWeight *float64
	// MinScore and MinCosine, unless nil, drop the hits under them.
	MinScore, MinCosine *float64
	// Rerank has a cross-encoder read the best hits.
	Rerank bool
	Filter
}

// A SearchResult holds the hits, best first.
type SearchResult struct {
	Hits []corpus.Hit
	// Conflicts are the open ones of each hit that has any.
	Conflicts map[int64][]corpus.Conflict
	// Model embedded the query. It is "none" if the search went by keyword alone.
	Model string
	// Unscored counts the active memories, among those the caller may read, that have no vector.
	Unscored int
	// Reranked is false if that was not asked for, or its model could not be had.
	Reranked bool
	Took     time.Duration
	// Note says why nothing was found, where the request is the likely cause.
	Note string
}

// Search finds memories by meaning and by keyword.
func (s *Service) Search(ctx context.Context, caller memory.Caller, storeName string, request SearchRequest) (SearchResult, error) {
	began := time.Now()
	st, err := s.open(caller, storeName, memory.RoleRead)
	if err != nil {
		return SearchResult{}, err
	}
	if err := request.check(st); err != nil {
		return SearchResult{}, err
	}
	if request.Rerank && s.reranker == nil {
		return SearchResult{}, memory.Invalid("rerank", "is turned off, as MEMWEIR_RERANK_MODEL is none")
	}
	if err := s.reads.enter(); err != nil {
		return SearchResult{}, err
	}
	defer s.reads.leave()

	snapshot, vector, err := s.snapshotAndVector(ctx, st, request.Query)
	if err != nil {
		return SearchResult{}, err
	}
	accept, err := request.resolve(snapshot, caller)
	if err != nil {
		return SearchResult{}, err
	}
	result := SearchResult{Model: "none", Unscored: countUnscored(snapshot, caller)}
	if vector != nil {
		result.Model = s.embedder.Name()
	}
	query := corpus.Query{Text: request.Query, Vector: vector, Limit: request.Limit, VectorWeight: request.SemanticWeight, Accept: accept}
	if mention, found := dates.InQuery(request.Query, began); found {
		query.During = &mention.Range
	}
	if request.Rerank {
		query.Relevance = func(texts []string) []float64 {
			logits := s.relevance(ctx, request.Query, texts)
			result.Reranked = logits != nil
			return logits
		}
	}
	result.Hits = slices.DeleteFunc(snapshot.Search(query), request.tooWeak)
	if len(result.Hits) == 0 {
		result.Note = request.projectNote(st, snapshot, caller)
	}
	var found []*memory.Memory
	for _, hit := range result.Hits {
		found = append(found, hit.Memory)
	}
	result.Conflicts = conflictsByID(snapshot, caller, found)
	result.Took = time.Since(began)
	return result, nil
}

func (r SearchRequest) check(st *openStore) error {
	if err := memory.CheckText("query", r.Query, 1, maxQueryChars); err != nil {
		return err
	}
	if strings.TrimSpace(r.Query) == "" {
		return memory.Invalid("query", "must not be blank")
	}
	if w := r.SemanticWeight; w != nil && (*w < 0 || *w > 1 || math.IsNaN(*w)) {
		return memory.Invalid("semantic_weight", "must be from 0 to 1")
	}
	if err := checkLimit(r.Limit); err != nil {
		return err
	}
	return r.Filter.check(st)
}

func (r SearchRequest) tooWeak(hit corpus.Hit) bool {
	return r.MinScore != nil && hit.Score < *r.MinScore || r.MinCosine != nil && (hit.Cosine == nil || *hit.Cosine < *r.MinCosine)
}

func checkLimit(limit int) error {
	if limit < 1 || limit > maxResults {
		return memory.Invalid("limit", "must be from 1 to %d, not %d", maxResults, limit)
	}
	return nil
}

// snapshotAndVector embeds the query while the freshness probe is under way.
func (s *Service) snapshotAndVector(ctx context.Context, st *openStore, query string) (*corpus.Snapshot, []int16, error) {
	var snapshot *corpus.Snapshot
	probed := make(chan error, 1)
	go func() {
		var err error
		snapshot, err = s.snapshot(ctx, st)
		probed <- err
	}()
	vector := s.queryVector(ctx, query)
	if err := <-probed; err != nil {
		return nil, nil, err
	}
	return snapshot, vector, s.checkModel(snapshot, vector)
}

func countUnscored(snapshot *corpus.Snapshot, caller memory.Caller) (count int) {
	for m := range snapshot.Unscored() {
		if m.State() == memory.Active && caller.MayRead(m) {
			count++
		}
	}
	return count
}
