package pack

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

const (
	// matchChars is short, as the budget may cut a line to less than its preview.
	matchChars = 80
	tooSmall   = "The budget is too small for any memory."
)

// Write returns the pack as one text, whose whole keeps to the budget. Each line has its own warnings, so any can be left
// out. The best hit and the best relevant dead end have the first claim, then the other hits, the other dead ends, support and history.
func Write(m Material) api.Pack {
	w := writer{Material: m, hits: map[int64]corpus.Hit{}, listed: map[int64]bool{}}
	for _, hit := range slices.Concat(m.Hits, m.DeadEnds) {
		w.hits[hit.Memory.ID] = hit
	}
	first := slices.Clone(m.Hits[:min(len(m.Hits), 1)])
	if len(m.DeadEnds) > 0 && m.DeadEnds[0].Relevant {
		first = append(first, m.DeadEnds[0])
	}
	slices.SortStableFunc(first, func(a, b corpus.Hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, hit := range slices.Concat(first, m.Hits, m.DeadEnds) {
		w.addHit(hit.Memory)
	}
	for _, hit := range m.Hits {
		for _, r := range m.supportOf(hit.Memory) {
			w.add(r.memory, r.relation)
		}
	}
	for _, hit := range m.Hits {
		for _, r := range m.historyOf(hit.Memory) {
			w.add(r.memory, "")
		}
	}
	for _, hit := range m.Spare[:min(len(m.Spare), m.SpareRoom)] {
		w.add(hit.Memory, prompt.WeakMatch)
	}
	return w.pack()
}

type writer struct {
	Material
	hits   map[int64]corpus.Hit
	listed map[int64]bool
	lines  []prompt.Line
}

func (w *writer) addHit(m *memory.Memory) {
	w.add(m, "")
	rivals := w.Show(m).Conflicts
	for _, rival := range rivals[:min(len(rivals), prompt.NamedRivals)] {
		if other := w.Snapshot.Get(rival.ID); w.Visible(other) {
			w.add(other, "")
		}
	}
}

func (w *writer) add(m *memory.Memory, note string) {
	if w.listed[m.ID] || w.Excluded[m.ID] {
		return
	}
	if hit, found := w.hits[m.ID]; found && !hit.Relevant {
		note = prompt.WeakMatch
	}
	shown := w.Show(m)
	shown.StaleWarning = w.warning(m)
	line := prompt.LineOf(shown.Memory, slices.DeleteFunc(shown.Conflicts, func(r api.Rival) bool { return !w.Visible(w.Snapshot.Get(r.ID)) }))
	line.Chars, line.Match = w.PreviewChars, w.Match(m, min(w.PreviewChars, matchChars))
	w.listed[m.ID], w.lines = true, append(w.lines, line.With(note))
}

func (w *writer) pack() api.Pack {
	block, p := prompt.Write(w.lines, w.Budget, w.Note), w.emptyPack()
	p.Text, p.IDs, p.Cut, p.Omitted = &block.Text, block.IDs, block.Cut, block.Omitted
	p.BudgetUsed, p.Truncated = prompt.SizeOf(block.Text).Chars, len(p.Omitted) > 0
	if len(block.IDs) == 0 && p.Truncated {
		p.Note = tooSmall
	}
	return p
}
