package corpus

import (
	"math"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Alike returns the other accepted memories of m's scope that are nearest to it, nearest first: at most
// limit by vector, and as many with its wording. A score is the cosine, or 1 for the same wording.
// embedding may be nil.
func (s *Snapshot) Alike(m *memory.Memory, embedding memory.Embedding, limit int, accept func(*memory.Memory) bool) (hits []Hit) {
	other := func(candidate *memory.Memory) bool {
		return candidate.ID != m.ID && candidate.Content != "" && accept(candidate) && memory.SameScope(m, candidate)
	}
	for _, same := range s.Duplicates(m) {
		if other(same) && len(hits) < limit {
			hits = append(hits, Hit{Memory: same, Score: 1})
		}
	}
	if embedding == nil {
		return hits
	}
	for _, near := range s.Where(memory.ProjectFacet(m.Project)).nearest(embedding[0], limit, other) {
		cosine := s.Cosine(embedding[0], near.Label)
		if cosine != nil && !slices.ContainsFunc(hits, func(hit Hit) bool { return hit.Memory.ID == near.Label }) {
			hits = append(hits, Hit{Memory: s.Get(near.Label), Cosine: cosine, Score: min(1, math.Round(*cosine*1e4)/1e4)})
		}
	}
	return hits
}
