package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/pack"
)

// contextPack returns the hits for a task, with what supports them, what they replaced, and what to beware of.
func contextPack(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ContextRequest) (api.Pack, error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Pack{}, err
	}
	finder, err := newContextFinder(ctx, c, snapshot, r.Query, r.Subject)
	if err != nil {
		return api.Pack{}, err
	}
	now, accept := time.Now(), filter(r.Filter).withoutSections(accept)
	direct := func(m *memory.Memory) bool { return m.Type() != pack.DeadEnd && accept(m) }
	hits := finder.find(r.Limit, direct)
	var period *dates.Mention
	if mention, found := dates.InQuery(r.Query, now); found && r.From.IsZero() && r.To.IsZero() {
		period, hits = &mention, finder.within(mention, r.Limit, direct, hits)
	}
	deadEnds := filter{Project: r.Project, Subject: r.Subject, SubjectOnly: r.SubjectOnly, AsOf: r.AsOf, Type: pack.DeadEnd}
	filled := pack.Fill(pack.Material{
		Snapshot: snapshot, Hits: hits, Budget: r.BudgetChars, PreviewChars: r.PreviewChars, Now: now,
		DeadEnds: finder.find(5, deadEnds.accept(c.Caller, memory.Condition{})),
		Visible:  filter{Subject: r.Subject, SubjectOnly: r.SubjectOnly, AllStates: true}.accept(c.Caller, memory.Condition{}),
	})
	filled.Dates, filled.Note = period, projectNote(c, snapshot, r.Project, len(hits))
	filled.Hint = modelHint(c, snapshot, r.Query, finder.text == "" || slices.ContainsFunc(hits, func(hit corpus.Hit) bool { return hit.Relevant }))
	return filled, nil
}

type contextFinder struct {
	snapshot *corpus.Snapshot
	text     string
	subject  string // see corpus.Query
	vector   []int16
}

func newContextFinder(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, query, subject string) (contextFinder, error) {
	f := contextFinder{snapshot: snapshot, subject: cmp.Or(c.Caller.Subject, subject)}
	if !corpus.HasWords(query) {
		return f, nil
	}
	f.text = strings.TrimSpace(query)
	f.vector = c.QueryVector(ctx, f.text)
	return f, c.CheckModel(snapshot, f.vector)
}

// find leaves out what has nothing to do with the query, as a pack is read whole.
func (f contextFinder) find(limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	if f.text == "" {
		return f.snapshot.NewestBoosted(limit, accept)
	}
	hits := f.snapshot.SearchBoosted(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Subject: f.subject, Accept: accept})
	return slices.DeleteFunc(hits, corpus.Hit.Unrelated)
}

// within puts the hits of the time mentioned first. A date may be part of a fact, and "today" part of
// the task, so those of other times follow, except after such as "last week" where that time has the answer.
func (f contextFinder) within(mention dates.Mention, limit int, accept func(*memory.Memory) bool, anyTime []corpus.Hit) []corpus.Hit {
	then := f.allThen(mention, limit, accept)
	others := slices.DeleteFunc(anyTime, func(hit corpus.Hit) bool { return mention.Contains(hit.Memory.OccurredAt()) })
	related := slices.DeleteFunc(slices.Clone(then), func(hit corpus.Hit) bool { return hit.Score == 0 || hit.Unrelated() })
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
	hits := f.snapshot.SearchBoosted(corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Subject: f.subject, Accept: then})
	if len(hits) == limit {
		return hits
	}
	for _, hit := range hits {
		found[hit.Memory.ID] = true
	}
	return append(hits, f.snapshot.NewestBoosted(limit-len(hits), then)...)
}
