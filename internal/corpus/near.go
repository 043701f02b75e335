package corpus

import (
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Near returns two active memories as a conflict, if the judge could not rule one out and nobody has settled them.
// Its new side is the fact whose absorb showed the other, whenever that fact occurred.
func (s *Snapshot) Near(a, b int64) (_ Conflict, open bool) {
	links := s.Between(a, b)
	i := slices.IndexFunc(links, func(l memory.Link) bool {
		return l.Type == memory.LinkRelatedTo && l.Reason == memory.ReasonNear && !l.Removed()
	})
	if i < 0 || slices.ContainsFunc(links, memory.Link.Settles) {
		return Conflict{}, false
	}
	link := links[i]
	link.Type = memory.LinkContradicts
	near, open := s.conflictOf(link)
	if open && near.New.ID != link.From {
		near.New, near.Old = near.Old, near.New
	}
	return near, open
}
