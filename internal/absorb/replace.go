package absorb

import (
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// Edit plans a new version of old, with the call's one fact as its text and the
// call's labels. The records stand only if the decision's outcome is superseded.
func Edit(snapshot *corpus.Snapshot, call Call, old *memory.Memory) (memory.Records, memory.Decision) {
	call.Project, call.Access, call.ExpiresAt = old.Project, old.Access, old.ExpiresAt
	p, fact := newPlanner(snapshot, call), call.Facts[0]
	m := p.draft(fact)
	m.Images = old.Images
	p.writeMemory(m, fact.Embedding)
	return p.replace(m, pair{old: old, origin: edited, cosine: p.cosine(fact.Embedding, old)})
}

// Prefer plans settling a conflict in favour of winner. The records stand only if the decision's outcome is superseded.
func Prefer(snapshot *corpus.Snapshot, call Call, winner, loser *memory.Memory) (memory.Records, memory.Decision) {
	p := newPlanner(snapshot, call)
	return p.replace(winner, pair{old: loser, origin: reviewed, cosine: p.cosine(snapshot.Embedding(winner.ID), loser)})
}

func (p *planner) replace(m *memory.Memory, c pair) (memory.Records, memory.Decision) {
	r := p.decide(m, c)
	p.applyOne(m, r)
	return p.records, r.Decision
}

// KeepBoth plans settling a pair with both left live. The tombstone of a conflict keeps it from being raised again.
func KeepBoth(snapshot *corpus.Snapshot, c corpus.Conflict, now time.Time) memory.Records {
	closed := CloseConflict(snapshot, c.New.ID, c.Old.ID, now)
	if len(closed) == 0 { // they were only near
		closed = []memory.Link{{From: c.New.ID, To: c.Old.ID, Type: memory.LinkContradicts, CreatedAt: now, RemovedAt: now}}
	}
	return memory.Records{Links: closed}
}

// CloseConflict returns the tombstones of the contradicts links between two memories.
func CloseConflict(snapshot *corpus.Snapshot, a, b int64, now time.Time) (closed []memory.Link) {
	for _, link := range snapshot.Between(a, b) {
		if link.Type == memory.LinkContradicts && !link.Removed() {
			link.RemovedAt = now
			closed = append(closed, link)
		}
	}
	return closed
}
