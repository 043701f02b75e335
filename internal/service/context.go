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
	"github.com/memweir/memweir/internal/prompt"
)

// contextPack returns the hits for a task, with what supports them, what they replaced, and what to beware of.
func contextPack(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ContextRequest) (api.Pack, error) {
	r.Unfiled = r.WithUnfiled
	snapshot = forFilter(c, snapshot, r.Filter)
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Pack{}, err
	}
	finder, err := newContextFinder(ctx, c, snapshot, r.Query, r.Subject)
	if err != nil {
		return api.Pack{}, err
	}
	now, accept := time.Now(), filter(r.Filter).withoutSections(accept)
	direct := func(m *memory.Memory) bool { return !m.IsDeadEnd() && accept(m) }
	// What is excluded still ranks, so that leaving out the best does not make the next seem relevant.
	excluded, more := map[int64]bool{}, min(len(r.Exclude), mostExcludedHits)
	for _, id := range r.Exclude {
		excluded[id] = true
	}
	inFilter := finder.among(filter(r.Filter).narrow(c.Caller, snapshot))
	hits, spare := inFilter.findAll(r.Limit+more, direct)
	var period *dates.Mention
	if mention, found := dates.InQuery(r.Query, now); found && r.From.IsZero() && r.To.IsZero() {
		period, hits, spare = &mention, inFilter.within(mention, r.Limit+more, direct, hits), nil
	}
	fill := min(shortPackHits, r.Limit)
	scope := filter{Project: r.Project, Unfiled: r.Unfiled, Subject: r.Subject, SubjectOnly: r.SubjectOnly, AsOf: r.AsOf}
	inScope := scope.accept(c.Caller, memory.Condition{})
	deadEnds := finder.among(scope.narrow(c.Caller, snapshot).Where(memory.FacetDeadEnd)).find(mostDeadEnds+more, func(m *memory.Memory) bool { return m.IsDeadEnd() && inScope(m) })
	hits, spare, deadEnds = without(hits, excluded, r.Limit), without(spare, excluded, r.Limit), without(deadEnds, excluded, mostDeadEnds)
	if r.OnlyRelevant {
		fill, deadEnds = 0, shortened(deadEnds, 0)
	}
	material := pack.Material{
		Snapshot: snapshot, Hits: shortened(hits, fill), DeadEnds: deadEnds, Spare: spare, Now: now, Match: finder.match,
		Budget: prompt.Size{Chars: r.BudgetChars, Tokens: r.BudgetTokens}, PreviewChars: r.PreviewChars, WithoutHistory: r.WithoutHistory,
		Visible: filter{Subject: r.Subject, SubjectOnly: r.SubjectOnly, AllStates: true}.accept(c.Caller, memory.Condition{}),
		Show:    func(m *memory.Memory) api.ListedMemory { return showListed(c, snapshot, m) },
	}
	material.Excluded, material.CodeWarnings = excluded, map[int64]string{}
	for _, w := range r.CodeWarnings {
		material.CodeWarnings[w.ID] = w.Warning
	}
	material.SpareRoom = max(0, fill-len(material.Hits))
	if material.Note = verdict(material); !r.Unfiled {
		material.Note = cmp.Or(projectNote(c, snapshot, r.Project, len(hits)+len(spare)), material.Note)
	}
	build := pack.Fill
	if r.Format == api.FormatText {
		build = pack.Write
	}
	filled := build(material)
	filled.Dates, filled.Hint = period, modelHint(c, snapshot, r.Query, finder.text == "" || slices.ContainsFunc(hits, isRelevant))
	filled.Stamped = stampedIn(snapshot, filled)
	return filled, nil
}

// verdict says so if nothing that a pack is made from is relevant.
func verdict(m pack.Material) string {
	switch {
	case slices.ContainsFunc(slices.Concat(m.Hits, m.DeadEnds), isRelevant):
		return ""
	case len(m.Hits)+len(m.DeadEnds)+min(len(m.Spare), m.SpareRoom) == 0:
		return api.NoMatch
	}
	return api.NoClearMatch
}

type contextFinder struct {
	previewer
	subject string // see corpus.Query
}

func newContextFinder(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, query, subject string) (contextFinder, error) {
	f := contextFinder{previewer{host: c.Host, snapshot: snapshot}, cmp.Or(c.Caller.Subject, subject)}
	if !corpus.HasWords(query) {
		return f, nil
	}
	f.text = strings.TrimSpace(query)
	f.vector = c.QueryVector(ctx, f.text)
	return f, c.CheckModel(snapshot, f.vector)
}

// among returns the finder for a view of its snapshot.
func (f contextFinder) among(view *corpus.Snapshot) contextFinder {
	f.snapshot = view
	return f
}

// find leaves out what has nothing to do with the query, as a pack is read whole.
func (f contextFinder) find(limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	hits, _ := f.findAll(limit, accept)
	return hits
}

// findAll also returns what find leaves out. Without a query, all is relevant.
func (f contextFinder) findAll(limit int, accept func(*memory.Memory) bool) (hits, unrelated []corpus.Hit) {
	if f.text == "" {
		return asRelevant(f.newest(limit, accept)), nil
	}
	for _, hit := range f.search(limit, accept) {
		if isUnrelated(hit) {
			unrelated = append(unrelated, hit)
		} else {
			hits = append(hits, hit)
		}
	}
	return hits, unrelated
}

// within puts the hits of the time mentioned first. A date may be part of a fact, and "today" part of
// the task, so those of other times follow, except after such as "last week" where that time has the answer.
func (f contextFinder) within(mention dates.Mention, limit int, accept func(*memory.Memory) bool, anyTime []corpus.Hit) []corpus.Hit {
	then := f.allThen(mention, limit, accept)
	others := slices.DeleteFunc(anyTime, func(hit corpus.Hit) bool { return mention.Contains(hit.Memory.OccurredAt()) })
	related := slices.DeleteFunc(slices.Clone(then), func(hit corpus.Hit) bool { return hit.Score == 0 || isUnrelated(hit) })
	recap, over := !corpus.HasTopic(strings.Replace(f.text, mention.Phrase, " ", 1)), !mention.To.After(time.Now())
	if recap {
		then = asRelevant(then)
	}
	var hits []corpus.Hit
	switch {
	case len(then) == 0:
		hits = others
	case mention.Relative && over && (recap || len(related) > 0):
		hits = then
	case recap, mention.Relative && len(related)+len(others) == 0:
		hits = slices.Concat(then, others)
	case mention.OneDay() && over && len(related) == 0: // the topic is found only at other times, so both get room
		hits = slices.Concat(others[:min(len(others), limit-min(len(then), limit/2))], asRelevant(then))
	default:
		hits = slices.Concat(related, others)
	}
	return hits[:min(limit, len(hits))]
}

// allThen returns the memories of the time mentioned, the best first. Those that no search finds come last, without a score.
func (f contextFinder) allThen(mention dates.Mention, limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	f.snapshot = f.snapshot.WhereOccurred(mention.From, mention.To)
	found := map[int64]bool{}
	then := func(m *memory.Memory) bool { return mention.Contains(m.OccurredAt()) && !found[m.ID] && accept(m) }
	hits := f.search(limit, then)
	if len(hits) == limit {
		return hits
	}
	for _, hit := range hits {
		found[hit.Memory.ID] = true
	}
	return append(hits, f.newest(limit-len(hits), then)...)
}
