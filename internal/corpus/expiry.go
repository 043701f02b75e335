package corpus

import (
	"iter"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

func expiryKey(m *memory.Memory) hashedID {
	return hashedID{uint64(max(0, m.ExpiresAt.UnixMicro())), m.ID}
}

// due reports whether an active memory's time is up.
func (s *Snapshot) due(now time.Time) bool {
	soonest, found := first(s.expiries.all())
	return found && soonest.hash <= uint64(now.UnixMicro())
}

// expire returns the snapshot with the memories whose time is up deleted. Reads
// never write, so each worker does this for itself, and all get the same state.
func (s *Snapshot) expire(now time.Time) *Snapshot {
	if !s.due(now) {
		return s
	}
	next := fork(s)
	for next.due(now) {
		soonest, _ := first(next.expiries.all())
		old := next.Get(soonest.id)
		m := *old
		m.Retirements = old.With(old.Expiry())
		next.replace(old, &m)
		next.lapsed.add(m.ID)
		next.changed++
	}
	return next
}

// Lapsed yields the memories that have expired here, while the store does not yet say so.
func (s *Snapshot) Lapsed() iter.Seq[*memory.Memory] { return s.each(&s.lapsed) }
