package pack

import (
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A related memory is in a pack for what it has to do with a hit.
type related struct {
	memory   *memory.Memory
	relation string
}

// supportOf leaves out related_to, which absorb adds by mere likeness. Of the turns that a fact was drawn from, it takes the first two.
func (m Material) supportOf(hit *memory.Memory) (all []related) {
	turns := 2
	for _, link := range m.Snapshot.Links(hit.ID) {
		other := m.Snapshot.Get(link.Other(hit.ID))
		switch {
		case slices.Contains([]memory.LinkType{memory.LinkRelatedTo, memory.LinkSupersedes, memory.LinkContradicts}, link.Type):
		case other == nil || other.State() != memory.Active || other.IsRoot() || other.IsSection() || !m.Visible(other):
		case other.IsTurn() && turns == 0:
		default:
			if other.IsTurn() {
				turns--
			}
			relation := fmt.Sprintf("#%d %s #%d", link.From, link.Type, link.To)
			if verifier := other.Metadata.Text("verified_by"); verifier != "" {
				relation += fmt.Sprintf("; verified by %.64s", verifier)
			}
			all = append(all, related{other, relation})
		}
	}
	return all
}

// historyOf returns the last few versions before a hit, the latest first.
func (m Material) historyOf(hit *memory.Memory) (all []related) {
	const versions = 3
	if m.WithoutHistory {
		return nil
	}
	for later := []int64{hit.ID}; len(later) > 0 && len(all) < versions; later = later[1:] {
		for _, link := range m.Snapshot.Links(later[0]) {
			old := m.Snapshot.Get(link.To)
			if link.Type == memory.LinkSupersedes && link.From == later[0] && old != nil && old.State() == memory.Superseded && m.Visible(old) {
				if link.Reason != memory.ReasonRestated { // another wording tells nothing new
					all = append(all, related{old, fmt.Sprintf("outdated: replaced by #%d on %s", link.From, link.CreatedAt.Format(time.DateOnly))})
				}
				later = append(later, old.ID)
			}
		}
	}
	return all
}
