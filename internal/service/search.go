package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

const (
	maxQueryChars = 2000
	maxResults    = 1000
)

// A Filter narrows a search or a list. The zero value takes every active memory.
type Filter struct {
	// Project takes the memories in it, or tagged with it.
	Project string
	TagsAny []string
	// AllStates adds superseded and deleted memories.
	AllStates bool
	// AsOf, unless zero, takes what was live then instead. Labels are still the present ones.
	AsOf time.Time
}

func (f Filter) check(st *openStore) error {
	if f.Project != "" {
		return st.projects.Check("project", f.Project)
	}
	return nil
}

// accept returns the test of what the caller is shown.
func (f Filter) accept(caller memory.Caller) func(*memory.Memory) bool {
	return func(m *memory.Memory) bool {
		return f.inState(m) && caller.MayRead(m) &&
			(f.Project == "" || m.InProject(f.Project)) &&
			(len(f.TagsAny) == 0 || slices.ContainsFunc(f.TagsAny, func(tag string) bool { return slices.Contains(m.Tags, tag) }))
	}
}

func (f Filter) inState(m *memory.Memory) bool {
	switch {
	case f.AllStates:
		return m.State() != memory.Purged && (f.AsOf.IsZero() || !m.CreatedAt.After(f.AsOf))
	case f.AsOf.IsZero():
		return m.State() == memory.Active
	}
	return m.LiveAt(f.AsOf)
}

// A SearchRequest asks for the Limit memories that best answer Query.
type SearchRequest struct {
	Query string
	Limit int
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
	Took     time.Duration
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
	if err := s.reads.enter(); err != nil {
		return SearchResult{}, err
	}
	defer s.reads.leave()

	snapshot, vector, err := s.snapshotAndVector(ctx, st, request.Query)
	if err != nil {
		return SearchResult{}, err
	}
	result := SearchResult{Model: "none", Unscored: countUnscored(snapshot, caller)}
	if vector != nil {
		result.Model = s.embedder.Name()
	}
	result.Hits = snapshot.Search(corpus.Query{Text: request.Query, Vector: vector, Limit: request.Limit, Accept: request.accept(caller)})
	result.Conflicts = map[int64][]corpus.Conflict{}
	for _, hit := range result.Hits {
		if conflicts := readableConflicts(snapshot, caller, hit.Memory.ID); len(conflicts) > 0 {
			result.Conflicts[hit.Memory.ID] = conflicts
		}
	}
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
	if err := checkLimit(r.Limit); err != nil {
		return err
	}
	return r.Filter.check(st)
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
