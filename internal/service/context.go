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
	// Query describes the task. If it has no word, the hits are the newest memories.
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
	// Note says why nothing was found, where the request is the likely cause.
	Note string `json:"note,omitempty"`
}

// Context returns the hits for a task, with what supports them, what they replaced, and what to beware of.
func (s *Service) Context(ctx context.Context, caller memory.Caller, storeName string, r ContextRequest) (ContextPack, error) {
	r.Limit, r.BudgetChars, r.PreviewChars = cmp.Or(r.Limit, 25), cmp.Or(r.BudgetChars, 12_000), cmp.Or(r.PreviewChars, 600)
	return read(ctx, s, caller, storeName, r.check, func(st *openStore, snapshot *corpus.Snapshot) (result ContextPack, _ error) {
		accept, err := r.resolve(snapshot, caller)
		if err != nil {
			return result, err
		}
		finder := contextFinder{snapshot: snapshot}
		if corpus.HasWords(r.Query) {
			finder.text = strings.TrimSpace(r.Query)
			finder.vector = s.queryVector(ctx, finder.text)
			if err := s.checkModel(snapshot, finder.vector); err != nil {
				return result, err
			}
		}
		now := time.Now()
		direct := func(m *memory.Memory) bool { return m.Type() != pack.DeadEnd && accept(m) }
		hits := finder.find(r.Limit, direct)
		if mention, found := dates.InQuery(r.Query, now); found && r.From.IsZero() && r.To.IsZero() {
			result.Dates, hits = &mention, finder.within(mention, r.Limit, direct, hits)
		}
		if len(hits) == 0 {
			result.Note = r.projectNote(st, snapshot, caller)
		}
		result.Pack = pack.Fill(pack.Material{
			Snapshot: snapshot, Hits: hits, Budget: r.BudgetChars, PreviewChars: r.PreviewChars, Now: now,
			DeadEnds: finder.find(5, Filter{Project: r.Project, Subject: r.Subject, AsOf: r.AsOf, Type: pack.DeadEnd}.accept(caller, memory.Condition{})),
			Visible:  Filter{Subject: r.Subject, AllStates: true}.accept(caller, memory.Condition{}),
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
		return f.snapshot.Newest(limit, accept)
	}
	hits := f.snapshot.Search(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Accept: accept})
	return slices.DeleteFunc(hits, corpus.Hit.Remote)
}

// within puts the hits of the time mentioned first. A date may be part of a fact, and "today" part of
// the task, so those of other times follow, except after such as "last week" where that time has the answer.
func (f contextFinder) within(mention dates.Mention, limit int, accept func(*memory.Memory) bool, anyTime []corpus.Hit) []corpus.Hit {
	then := f.allThen(mention, limit, accept)
	others := slices.DeleteFunc(anyTime, func(hit corpus.Hit) bool { return mention.Contains(hit.Memory.OccurredAt()) })
	related := slices.DeleteFunc(slices.Clone(then), func(hit corpus.Hit) bool { return hit.Score == 0 || hit.Remote() })
	recap, over := !corpus.HasTopic(strings.Replace(f.text, mention.Phrase, " ", 1)), !mention.To.After(time.Now())
	var hits []corpus.Hit
	switch {
	case len(then) == 0:
		hits = others
	case mention.Relative && over && (recap || len(related) > 0):
		hits = then
	case recap, mention.Relative && len(related)+len(others) == 0:
		hits = slices.Concat(then, others)
	case mention.OneDay() && over && len(related) == 0: // the topic is found only at other times, so both get room
		hits = slices.Concat(others[:min(len(others), limit-min(len(then), limit/2))], then)
	default:
		hits = slices.Concat(related, others)
	}
	return hits[:min(limit, len(hits))]
}

// allThen returns the memories of the time mentioned, the best first. Those that no search finds come last, without a score.
func (f contextFinder) allThen(mention dates.Mention, limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	found := map[int64]bool{}
	then := func(m *memory.Memory) bool { return mention.Contains(m.OccurredAt()) && !found[m.ID] && accept(m) }
	hits := f.snapshot.Search(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Accept: then})
	if len(hits) == limit {
		return hits
	}
	for _, hit := range hits {
		found[hit.Memory.ID] = true
	}
	return append(hits, f.snapshot.Newest(limit-len(hits), then)...)
}
