package corpus

import (
	"iter"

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
	if memory.LatestFirst(a, b) > 0 {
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
		for e, link := range s.edges.all() {
			if e.at != e.from {
				continue
			}
			if conflict, open := s.conflictOf(*link); open && !yield(conflict) {
				return
			}
		}
	}
}
