// Package pack fills a budget of characters with what a task needs to know.
package pack

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// DeadEnd is the type of a memory about an approach that was tried and failed.
const DeadEnd = "dead_end"

// Material is what a pack is made from.
type Material struct {
	Snapshot *corpus.Snapshot
	// Hits and DeadEnds are the best first.
	Hits, DeadEnds []corpus.Hit
	// Visible is the test of any other memory: its access and subjects, whatever its state.
	Visible              func(*memory.Memory) bool
	Budget, PreviewChars int
	Now                  time.Time
}

// Fill gives dead ends up to a quarter of the budget and hits up to three quarters,
// then adds what bears on those hits, and gives what is left to more hits. A hit never comes without its warnings.
func Fill(m Material) api.Pack {
	f := filler{Material: m, placed: map[int64]bool{}, pack: api.Pack{Hits: []api.PackItem{}, Supporting: []api.PackItem{}, History: []api.PackItem{}, Warnings: []api.PackItem{},
		Used: map[string]int{hits: 0, supporting: 0, history: 0, warnings: 0}, Omitted: []int64{}}}
	for _, hit := range m.DeadEnds {
		f.place(m.Budget/4, f.deadEnd(hit.Memory))
	}
	for _, limit := range []int{m.Budget * 3 / 4, m.Budget} {
		for _, hit := range m.Hits {
			f.placeHit(hit, limit)
		}
		for _, hit := range m.DeadEnds {
			f.place(m.Budget, f.deadEnd(hit.Memory))
		}
		for _, tier := range []func(*memory.Memory) []entry{f.supportOf, f.historyOf} {
			for _, item := range f.pack.Hits {
				for _, e := range tier(m.Snapshot.Get(item.ID)) {
					f.place(m.Budget, e)
				}
			}
		}
	}
	f.pack.Omitted = slices.DeleteFunc(f.pack.Omitted, func(id int64) bool { return f.placed[id] })
	f.pack.Truncated = len(f.pack.Omitted) > 0
	slices.SortStableFunc(f.pack.Hits, func(a, b api.PackItem) int { return f.rank(a.ID) - f.rank(b.ID) })
	return f.pack
}

const hits, supporting, history, warnings = "hits", "supporting", "history", "warnings"

type filler struct {
	Material
	pack   api.Pack
	placed map[int64]bool
}

type entry struct {
	tier string
	api.PackItem
}

func (e entry) cost() int { return utf8.RuneCountInString(e.Preview) + utf8.RuneCountInString(e.Note) }

func (f *filler) entry(tier string, m *memory.Memory, note string) entry {
	most := min(f.PreviewChars, f.Budget/2) // One long memory must not be too large for every budget.
	preview := memory.Headed(memory.Place(m.Document, m.Metadata.Heading()), m.Content, most/3)
	if utf8.RuneCountInString(preview) > most {
		preview = string([]rune(preview)[:max(most, 1)-1]) + "…"
	}
	return entry{tier, api.PackItem{ID: m.ID, Preview: preview, Tags: append([]string{}, m.Tags...), Type: m.Type(), Status: m.Status(), CreatedAt: m.CreatedAt, OccurredAt: m.Metadata.OccurredAt(), Note: note}}
}

func (f *filler) rank(id int64) int {
	return slices.IndexFunc(f.Hits, func(hit corpus.Hit) bool { return hit.Memory.ID == id })
}

// place adds the entries, the first of which is a memory's own, if they all fit under the limit.
func (f *filler) place(limit int, entries ...entry) {
	id, cost := entries[0].ID, 0
	for _, e := range entries {
		cost += e.cost()
	}
	switch {
	case f.placed[id]:
	case f.pack.BudgetUsed+cost <= limit:
		f.placed[id] = true
		tiers := map[string]*[]api.PackItem{hits: &f.pack.Hits, supporting: &f.pack.Supporting, history: &f.pack.History, warnings: &f.pack.Warnings}
		for _, e := range entries {
			*tiers[e.tier] = append(*tiers[e.tier], e.PackItem)
			f.pack.Used[e.tier] += e.cost()
		}
		f.pack.BudgetUsed += cost
	case !slices.Contains(f.pack.Omitted, id):
		f.pack.Omitted = append(f.pack.Omitted, id)
	}
}

func (f *filler) placeHit(hit corpus.Hit, limit int) {
	m := hit.Memory
	entries := []entry{f.entry(hits, m, "")}
	entries[0].Score = hit.Score
	if warning := m.StaleWarning(f.Now); warning != "" {
		entries = append(entries, f.entry(warnings, m, warning))
		entries[1].Preview = ""
	}
	for _, c := range f.Snapshot.ConflictsOf(m.ID) {
		// A side that is already a hit has brought this conflict with it.
		if other := c.Other(m.ID); f.Visible(other) && !slices.ContainsFunc(f.pack.Hits, func(i api.PackItem) bool { return i.ID == other.ID }) && len(entries) < 5 {
			entries = append(entries, f.entry(warnings, other, fmt.Sprintf("in open conflict with #%d; #%d is the newer", m.ID, c.New.ID)))
		}
	}
	if hit == f.Hits[0] {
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
	return f.entry(warnings, m, "a dead end: this was tried and failed")
}

// supportOf leaves out related_to, which absorb adds by mere likeness.
func (f *filler) supportOf(m *memory.Memory) (entries []entry) {
	for _, link := range f.Snapshot.Links(m.ID) {
		other := f.Snapshot.Get(link.Other(m.ID))
		switch {
		case slices.Contains([]memory.LinkType{memory.LinkRelatedTo, memory.LinkSupersedes, memory.LinkContradicts}, link.Type):
		case other == nil || other.State() != memory.Active || other.IsRoot() || other.IsSection() || !f.Visible(other):
		case other.Type() == DeadEnd:
			entries = append(entries, f.deadEnd(other))
		default:
			note := fmt.Sprintf("#%d %s #%d", link.From, link.Type, link.To)
			if verifier := other.Metadata.Text("verified_by"); verifier != "" {
				note += fmt.Sprintf("; verified by %.64s", verifier)
			}
			if warning := other.StaleWarning(f.Now); warning != "" {
				note += "; " + warning
			}
			entries = append(entries, f.entry(supporting, other, note))
		}
	}
	return entries
}

// historyOf returns the last few versions before m, the latest first.
func (f *filler) historyOf(m *memory.Memory) (entries []entry) {
	const versions = 3
	for later := []int64{m.ID}; len(later) > 0 && len(entries) < versions; later = later[1:] {
		for _, link := range f.Snapshot.Links(later[0]) {
			old := f.Snapshot.Get(link.To)
			if link.Type == memory.LinkSupersedes && link.From == later[0] && old != nil && old.State() == memory.Superseded && f.Visible(old) {
				if link.Reason != memory.ReasonRestated { // another wording tells nothing new
					entries = append(entries, f.entry(history, old, fmt.Sprintf("outdated: replaced by #%d on %s", link.From, link.CreatedAt.Format(time.DateOnly))))
				}
				later = append(later, old.ID)
			}
		}
	}
	return entries
}
