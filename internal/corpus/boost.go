package corpus

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// SearchBoosted is Search with the boosts applied. A boost multiplies how far a hit scores above
// a memory that has nothing in common with the query, so it lifts only what bears on that.
func (s *Snapshot) SearchBoosted(q Query) []Hit {
	hits, boosted := s.Search(q), s.boosted(q.Accept)
	if len(boosted) == 0 {
		return hits
	}
	for _, hit := range hits {
		delete(boosted, hit.Memory.ID)
	}
	if q.Accept = func(m *memory.Memory) bool { return boosted[m.ID] }; len(boosted) > 0 && len(hits) == q.Limit {
		for _, hit := range s.Where(memory.FacetBoosted).Search(q) { // those under the cut
			hit.Score = min(hit.Score, hits[q.Limit-1].Score)
			hits = append(hits, hit)
		}
	}
	nothingInCommon := fuse(new(0.0), 0, 1, vectorWeight)
	for i, hit := range hits {
		if !hit.Unrelated() {
			hits[i].Score += max(0, hit.Score-nothingInCommon) * hit.Memory.Boost
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(len(hits), q.Limit)]
}

// NewestBoosted is Newest with the boosted memories first, the highest first.
func (s *Snapshot) NewestBoosted(limit int, accept func(*memory.Memory) bool) (hits []Hit) {
	for id := range s.boosted(accept) {
		hits = append(hits, Hit{Memory: s.Get(id)})
	}
	slices.SortFunc(hits, func(a, b Hit) int { return memory.BoostedFirst(a.Memory, b.Memory) })
	if len(hits) >= limit {
		return hits[:limit]
	}
	return append(hits, s.Newest(limit-len(hits), func(m *memory.Memory) bool { return m.Boost == 0 && accept(m) })...)
}

// boosted returns the ids of the accepted memories that have a boost and can be a hit.
func (s *Snapshot) boosted(accept func(*memory.Memory) bool) map[int64]bool {
	ids := map[int64]bool{}
	for m := range s.Where(memory.FacetBoosted).All() {
		if m.Boost > 0 && !m.IsRoot() && accept(m) {
			ids[m.ID] = true
		}
	}
	return ids
}
