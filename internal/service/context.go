package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/pack"
)

// A ContextRequest asks for what a task needs to know. A zero number takes its default.
type ContextRequest struct {
	// Query describes the task. If it is empty, the hits are the newest memories.
	Query string
	// Limit bounds the direct hits (25), BudgetChars the whole pack (12,000), and PreviewChars each text (600).
	Limit, BudgetChars, PreviewChars int
	Filter
}

// A ContextPack is a filled budget.
type ContextPack struct {
	pack.Pack
	// Dates is the time that the query was read to mention.
	Dates *dates.Mention `json:"dates,omitempty"`
}

// Context returns the hits for a task, with what supports them, what they replaced, and what to beware of.
func (s *Service) Context(ctx context.Context, caller memory.Caller, storeName string, r ContextRequest) (ContextPack, error) {
	r.Limit, r.BudgetChars, r.PreviewChars = cmp.Or(r.Limit, 25), cmp.Or(r.BudgetChars, 12_000), cmp.Or(r.PreviewChars, 600)
	return read(ctx, s, caller, storeName, r.check, func(_ *openStore, snapshot *corpus.Snapshot) (result ContextPack, _ error) {
		finder := contextFinder{snapshot: snapshot, text: strings.TrimSpace(r.Query)}
		if finder.text != "" {
			finder.vector = s.queryVector(ctx, finder.text)
			if err := s.checkModel(snapshot, finder.vector); err != nil {
				return result, err
			}
		}
		accept, now := r.accept(caller), time.Now()
		direct := func(m *memory.Memory) bool { return m.Type() != pack.DeadEnd && accept(m) }
		hits := finder.find(r.Limit, direct)
		if mention, found := dates.InQuery(r.Query, now); found && r.From.IsZero() && r.To.IsZero() {
			result.Dates, hits = &mention, finder.within(mention, r.Limit, direct, hits)
		}
		result.Pack = pack.Fill(pack.Material{
			Snapshot: snapshot, Hits: hits, Budget: r.BudgetChars, PreviewChars: r.PreviewChars, Now: now,
			DeadEnds: finder.find(5, Filter{Project: r.Project, Subject: r.Subject, AsOf: r.AsOf, Type: pack.DeadEnd}.accept(caller)),
			Visible:  Filter{Subject: r.Subject, AllStates: true}.accept(caller),
		})
		return result, nil
	})
}

func (r ContextRequest) check(st *openStore) error {
	const maxBudget = 1_000_000
	switch {
	case r.BudgetChars < 1 || r.BudgetChars > maxBudget:
		return memory.Invalid("budget_chars", "must be from 1 to %d", maxBudget)
	case r.PreviewChars < 1:
		return memory.Invalid("preview_chars", "must be positive")
	}
	return cmp.Or(memory.CheckText("query", r.Query, 0, maxQueryChars), checkLimit(r.Limit), r.Filter.check(st))
}

type contextFinder struct {
	snapshot *corpus.Snapshot
	text     string
	vector   []int16
}

// find leaves out what has nothing to do with the query, as a pack is read whole.
func (f contextFinder) find(limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	if f.text == "" {
		return f.newest(limit, accept)
	}
	hits := f.snapshot.Search(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Accept: accept})
	return slices.DeleteFunc(hits, corpus.Hit.Remote)
}

func (f contextFinder) newest(limit int, accept func(*memory.Memory) bool) (hits []corpus.Hit) {
	for m := range f.snapshot.All() {
		if accept(m) {
			hits = append(hits, corpus.Hit{Memory: m})
		}
	}
	slices.SortFunc(hits, func(a, b corpus.Hit) int { return memory.NewestFirst(a.Memory, b.Memory) })
	return hits[:min(limit, len(hits))]
}

// within returns the hits of the time mentioned. After "last week" they are all, however remote, if there
// are any. A date may be part of a fact, and "today" part of the task, so the other hits then follow.
func (f contextFinder) within(mention dates.Mention, limit int, accept func(*memory.Memory) bool, anyTime []corpus.Hit) []corpus.Hit {
	hits := f.snapshot.Search(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Accept: func(m *memory.Memory) bool {
		return mention.Contains(m.CreatedAt) && accept(m)
	}})
	if !mention.Relative || len(hits) == 0 || len(anyTime) > 0 && hits[0].Remote() {
		hits = slices.DeleteFunc(hits, corpus.Hit.Remote)
	} else if !mention.To.After(time.Now()) {
		return hits
	}
	hits = append(hits, slices.DeleteFunc(anyTime, func(hit corpus.Hit) bool { return mention.Contains(hit.Memory.CreatedAt) })...)
	return hits[:min(limit, len(hits))]
}
