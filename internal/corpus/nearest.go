package corpus

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

// nearest returns the k accepted memories whose vectors are nearest, the nearest first.
func (s *Snapshot) nearest(vector []int16, k int, accept func(*memory.Memory) bool) []vec.Hit {
	// The rows of a replaced vector are still in the matrix, and may have brought its memory in.
	for asked := k; ; asked *= 2 {
		hits, misplaced := s.nearestRows(vector, asked, accept), 0
		for i, hit := range hits {
			if hits[i].Cosine = *s.Cosine(vector, hit.Label); hits[i].Cosine != hit.Cosine {
				misplaced++
			}
		}
		if len(hits) < asked || len(hits)-misplaced >= k {
			slices.SortFunc(hits, func(a, b vec.Hit) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.Label, a.Label)) })
			return hits[:min(len(hits), k)]
		}
	}
}

func (s *Snapshot) nearestRows(vector []int16, k int, accept func(*memory.Memory) bool) []vec.Hit {
	scored := func(id int64) bool { return !s.passesOver(id) && s.span(id).count > 0 && s.accepted(id, accept) != nil }
	if !s.selectsFew() {
		return s.vectors.TopK(vector, k, scored)
	}
	var rows []int32
	add := func(span rowSpan) {
		for row := range span.count {
			rows = append(rows, span.first+row)
		}
	}
	for _, slot := range s.selected.ToArray() {
		add(s.rows.value(int(slot)))
	}
	for id := range s.memories.masked.Scan {
		add(s.span(id))
	}
	for change := range s.rows.changes.Scan {
		add(change.value)
	}
	slices.Sort(rows)
	return s.vectors.TopKAmong(slices.Compact(rows), vector, k, scored)
}
