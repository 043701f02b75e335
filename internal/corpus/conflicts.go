package corpus

import (
	"iter"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// A Conflict is two active memories that seem to contradict each other, until someone settles it.
type Conflict struct {
	New, Old *memory.Memory
	Link     memory.Link
}

// Other returns the side that is not id.
func (c Conflict) Other(id int64) *memory.Memory {
	if c.New.ID == id {
		return c.Old
	}
	return c.New
}

func (s *Snapshot) conflictOf(link memory.Link) (_ Conflict, open bool) {
	if link.Type != memory.LinkContradicts || link.Removed() {
		return Conflict{}, false
	}
	a, b := s.Get(link.From), s.Get(link.To)
	if a == nil || b == nil || a.State() != memory.Active || b.State() != memory.Active {
		return Conflict{}, false
	}
	if memory.NewestFirst(a, b) > 0 {
		a, b = b, a
	}
	return Conflict{New: a, Old: b, Link: link}, true
}

// ConflictsOf returns the open conflicts of one memory.
func (s *Snapshot) ConflictsOf(id int64) (conflicts []Conflict) {
	for _, link := range s.Links(id) {
		if conflict, open := s.conflictOf(link); open {
			conflicts = append(conflicts, conflict)
		}
	}
	return conflicts
}

// Conflicts yields every open conflict.
func (s *Snapshot) Conflicts() iter.Seq[Conflict] {
	return func(yield func(Conflict) bool) {
		s.edges.Scan(func(e edge) bool {
			if e.at != e.link.From {
				return true
			}
			conflict, open := s.conflictOf(*e.link)
			return !open || yield(conflict)
		})
	}
}

// newerFirst returns the first q.Limit hits, with the newer side of each open conflict
// moved up, or brought in, to just before the older. It takes over the older's score.
func (s *Snapshot) newerFirst(hits []Hit, q Query) []Hit {
	ranked, placed := make([]Hit, 0, min(len(hits), q.Limit)), map[int64]bool{}
	var place func(m *memory.Memory, score float64)
	place = func(m *memory.Memory, score float64) {
		if placed[m.ID] || len(ranked) >= q.Limit {
			return
		}
		placed[m.ID] = true
		conflicts := s.ConflictsOf(m.ID)
		slices.SortFunc(conflicts, func(a, b Conflict) int { return memory.NewestFirst(a.New, b.New) })
		for _, c := range conflicts {
			if c.Old == m && q.Accept(c.New) {
				place(c.New, score)
			}
		}
		ranked = append(ranked, Hit{Memory: m, Cosine: s.Cosine(q.Vector, m.ID), Score: score})
	}
	for _, hit := range hits {
		place(hit.Memory, hit.Score)
	}
	return ranked[:min(len(ranked), q.Limit)]
}
