package corpus

import (
	"iter"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// An activityIndex holds the sessions and observations. They are in none of a snapshot's other
// indexes, so only the methods in this file find them, and they change no keyword's weight.
type activityIndex struct {
	byID                table[int64, *memory.Memory]
	bySession, byExpiry set[hashedID]
}

func sessionKey(m *memory.Memory) hashedID {
	return hashedID{hashOf(m.Metadata.SessionID()), m.ID}
}

// setActivity adds a session or an observation, or replaces it.
func (s *Snapshot) setActivity(m *memory.Memory) {
	s.dropActivity(m.ID)
	s.activity.byID.put(m.ID, m)
	s.activity.bySession.add(sessionKey(m))
	s.activity.byExpiry.add(expiryKey(m))
	s.memoryBytes += heapBytes(m) + labelBytes(m.Labels)
}

// dropActivity returns the memory that it has taken out, or nil.
func (s *Snapshot) dropActivity(id int64) *memory.Memory {
	m, found := s.activity.byID.get(id)
	if found {
		if s.activity.byID.inRAM(id) {
			s.memoryBytes -= heapBytes(m) + labelBytes(m.Labels)
		}
		s.activity.byID.delete(id)
		s.activity.bySession.delete(sessionKey(m))
		s.activity.byExpiry.delete(expiryKey(m))
	}
	return m
}

// Activity yields the sessions and observations in every state, the overdue ones too, by ascending id.
func (s *Snapshot) Activity() iter.Seq[*memory.Memory] { return values(s.activity.byID.all()) }

// ActivityOf yields that part of Activity which has the session's id, whoever owns it.
func (s *Snapshot) ActivityOf(session string) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		for id := range filedUnder(&s.activity.bySession, hashOf(session)) {
			if m, _ := s.activity.byID.get(id); m.Metadata.SessionID() == session && !yield(m) {
				return
			}
		}
	}
}

// Overdue returns the ids of the sessions and observations whose time is up.
func (s *Snapshot) Overdue(now time.Time) (ids []int64) {
	for entry := range s.activity.byExpiry.all() {
		if entry.hash > uint64(now.UnixMicro()) {
			break
		}
		ids = append(ids, entry.id)
	}
	return ids
}

// WithActivity returns a view in which Get and All also find the sessions and observations that are
// not overdue at that time. With the zero time they find all.
func (s *Snapshot) WithActivity(now time.Time) *Snapshot {
	view := *s
	view.activityAt = &now
	return &view
}

// shownActivity returns what WithActivity adds to Get.
func (s *Snapshot) shownActivity(id int64) *memory.Memory {
	if s.activityAt == nil {
		return nil
	}
	if m, found := s.activity.byID.get(id); found && !m.Overdue(*s.activityAt) {
		return m
	}
	return nil
}

// IndexingActivity returns a view in which the accepted sessions and observations are searched and listed like
// any memory without a vector. It indexes them anew, at a cost that follows their number.
func (s *Snapshot) IndexingActivity(accept func(*memory.Memory) bool) *Snapshot {
	b := newBuilder(s)
	b.next = fork(s)
	for m := range s.Activity() {
		if accept(m) {
			b.addIndexed(m)
			b.states[m.ID] = m.Retirements
		}
	}
	return b.finish(s.head)
}

// withoutRemoved returns the snapshot without those of the ids that are overdue.
func (s *Snapshot) withoutRemoved(ids []int64, now time.Time) *Snapshot {
	if len(ids) == 0 {
		return s
	}
	next := fork(s)
	for _, id := range ids {
		if m, found := next.activity.byID.get(id); found && m.Overdue(now) {
			next.dropActivity(id)
			next.changed++
		}
	}
	return next
}

// Removed has the next refresh drop overdue memories whose rows have been deleted, which no commit tells.
func (s *Source) Removed(ids []int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removed = append(s.removed, ids...)
}
