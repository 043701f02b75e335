// Package pack fills a budget with what a task needs to know.
package pack

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

// Material is what a pack is made from.
type Material struct {
	Snapshot *corpus.Snapshot
	// Hits and DeadEnds are the best first.
	Hits, DeadEnds []corpus.Hit
	// Spare hits have next to nothing in common with the query. The first SpareRoom come last, and bring no support or history.
	Spare     []corpus.Hit
	SpareRoom int
	// Visible is the test of any other memory: its access and subjects, whatever its state.
	Visible func(*memory.Memory) bool
	// Show returns a memory as the caller may see it, and Match what a preview of so many characters is to hold of it.
	Show  func(*memory.Memory) api.ListedMemory
	Match func(m *memory.Memory, chars int) memory.Span
	// Excluded memories are left out of every tier. CodeWarnings are added to those of the memories that they name.
	Excluded     map[int64]bool
	CodeWarnings map[int64]string
	// WithoutHistory leaves out what the hits replaced.
	WithoutHistory bool
	// Note, unless "", is what the reader must be told.
	Note         string
	Budget       prompt.Size
	PreviewChars int
	Now          time.Time
}

func (m Material) warning(of *memory.Memory) string {
	return memory.JoinWarnings(of.StaleWarning(m.Now), m.CodeWarnings[of.ID])
}

func (m Material) emptyPack() api.Pack {
	return api.Pack{Hits: []api.PackItem{}, Supporting: []api.PackItem{}, History: []api.PackItem{}, Warnings: []api.PackItem{},
		Used: map[string]int{hits: 0, supporting: 0, history: 0, warnings: 0}, Omitted: []int64{}, Note: m.Note}
}

// Fill gives dead ends up to a quarter of the budget and hits up to three quarters,
// then adds what bears on those hits, and gives what is left to more hits. A hit never comes without its warnings.
func Fill(m Material) api.Pack {
	f := filler{Material: m, placed: map[int64]bool{}, previews: map[int64]string{}, pack: m.emptyPack()}
	for _, hit := range m.DeadEnds {
		f.place(m.Budget.Share(1), f.deadEnd(hit.Memory))
	}
	for _, limit := range []prompt.Size{m.Budget.Share(3), m.Budget} {
		for _, hit := range m.Hits {
			f.placeHit(hit, limit)
		}
		for _, hit := range m.DeadEnds {
			f.place(m.Budget, f.deadEnd(hit.Memory))
		}
		for _, item := range f.pack.Hits {
			for _, r := range m.supportOf(m.Snapshot.Get(item.ID)) {
				f.place(m.Budget, f.support(r))
			}
		}
		for _, item := range f.pack.Hits {
			for _, r := range m.historyOf(m.Snapshot.Get(item.ID)) {
				f.place(m.Budget, f.entry(history, r.memory, r.relation))
			}
		}
	}
	slices.SortStableFunc(f.pack.Hits, func(a, b api.PackItem) int { return f.rank(a.ID) - f.rank(b.ID) })
	for _, hit := range m.Spare[:min(len(m.Spare), m.SpareRoom)] {
		f.placeHit(hit, m.Budget)
	}
	f.pack.Omitted = slices.DeleteFunc(f.pack.Omitted, func(id int64) bool { return f.placed[id] })
	f.pack.Truncated, f.pack.BudgetUsed = len(f.pack.Omitted) > 0, f.used.Chars
	return f.pack
}

const hits, supporting, history, warnings = "hits", "supporting", "history", "warnings"

// findingChars is how much of what a failed experiment found is in its note.
const findingChars = 240

type filler struct {
	Material
	pack     api.Pack
	used     prompt.Size
	placed   map[int64]bool
	previews map[int64]string
}

type entry struct {
	tier string
	api.PackItem
}

func (e entry) cost() prompt.Size { return prompt.SizeOf(e.Preview).Plus(prompt.SizeOf(e.Note)) }

// preview takes at most half of the budget: one long memory must not be too large for every budget.
func (f *filler) preview(m *memory.Memory) string {
	half := f.Budget.Share(2)
	most := min(f.PreviewChars, cmp.Or(half.Chars, f.PreviewChars))
	for {
		heading := memory.Headed(memory.Place(m.Document, m.Metadata.Heading()), "", most/3)
		room := max(most-utf8.RuneCountInString(heading), 1)
		preview := memory.Excerpt(heading+memory.Excerpt(m.Content, f.Match(m, room), room), memory.Span{}, most)
		if most <= 1 || prompt.SizeOf(preview).Within(half) {
			return preview
		}
		most = min(most, utf8.RuneCountInString(preview)) * 2 / 3
	}
}

func (f *filler) entry(tier string, m *memory.Memory, note string) entry {
	preview, made := f.previews[m.ID]
	if !made {
		preview = f.preview(m)
		f.previews[m.ID] = preview
	}
	return entry{tier, api.PackItem{ID: m.ID, Preview: preview, Tags: append([]string{}, m.Tags...), Type: m.Type(), Status: m.Status(), CreatedAt: m.CreatedAt, OccurredAt: m.Metadata.OccurredAt(), Note: note}}
}

func (f *filler) rank(id int64) int {
	return slices.IndexFunc(f.Hits, func(hit corpus.Hit) bool { return hit.Memory.ID == id })
}

// place adds the entries, the first of which is a memory's own, if they all fit under the limit.
func (f *filler) place(limit prompt.Size, entries ...entry) {
	id, cost := entries[0].ID, prompt.Size{}
	for _, e := range entries {
		cost = cost.Plus(e.cost())
	}
	switch {
	case f.placed[id] || f.Excluded[id]:
	case f.used.Plus(cost).Within(limit):
		f.placed[id] = true
		tiers := map[string]*[]api.PackItem{hits: &f.pack.Hits, supporting: &f.pack.Supporting, history: &f.pack.History, warnings: &f.pack.Warnings}
		for _, e := range entries {
			*tiers[e.tier] = append(*tiers[e.tier], e.PackItem)
			f.pack.Used[e.tier] += e.cost().Chars
		}
		f.used = f.used.Plus(cost)
	case !slices.Contains(f.pack.Omitted, id):
		f.pack.Omitted = append(f.pack.Omitted, id)
	}
}

func (f *filler) placeHit(hit corpus.Hit, limit prompt.Size) {
	m := hit.Memory
	entries := []entry{f.entry(hits, m, "")}
	entries[0].Score, entries[0].Relevant = hit.Score, &hit.Relevant
	if warning := f.warning(m); warning != "" {
		entries = append(entries, f.entry(warnings, m, warning))
		entries[1].Preview = ""
	}
	for _, c := range f.Snapshot.ConflictsOf(m.ID) {
		// A side that is already a hit has brought this conflict with it.
		if other := c.Other(m.ID); f.Visible(other) && !slices.ContainsFunc(f.pack.Hits, func(i api.PackItem) bool { return i.ID == other.ID }) && len(entries) < 5 {
			entries = append(entries, f.entry(warnings, other, fmt.Sprintf("in open conflict with #%d; #%d is the newer", m.ID, c.New.ID)))
		}
	}
	if f.rank(m.ID) == 0 {
		limit = f.Budget
	}
	f.place(limit, entries...)
	if !f.placed[m.ID] && len(entries) > 1 { // the notes alone still warn
		for i := range entries[1:] {
			entries[i+1].Preview = ""
		}
		f.place(limit, entries...)
	}
}

func (f *filler) deadEnd(m *memory.Memory) entry {
	note := "a dead end: this was tried and failed"
	if m.Structured && m.Metadata.Finding() != "" {
		note += ": " + memory.Excerpt(m.Metadata.Finding(), memory.Span{}, findingChars)
	}
	return f.entry(warnings, m, memory.JoinWarnings(note, f.warning(m)))
}

func (f *filler) support(r related) entry {
	if r.memory.IsDeadEnd() {
		return f.deadEnd(r.memory)
	}
	if warning := f.warning(r.memory); warning != "" {
		r.relation += "; " + warning
	}
	return f.entry(supporting, r.memory, r.relation)
}
