package corpus

import (
	"hash/maphash"
	"iter"
	"time"

	"github.com/tidwall/btree"

	"github.com/memweir/memweir/internal/memory"
)

// An activityIndex holds the sessions and observations. They are in none of a snapshot's other
// indexes, so only the methods in this file find them, and they change no keyword's weight.
type activityIndex struct {
	byID                *btree.Map[int64, *memory.Memory]
	bySession, byExpiry *btree.BTreeG[hashedID]
}

func newActivityIndex(options btree.Options) activityIndex {
	return activityIndex{new(btree.Map[int64, *memory.Memory]), btree.NewBTreeGOptions(hashedID.less, options), btree.NewBTreeGOptions(hashedID.less, options)}
}

func (x activityIndex) copy() activityIndex {
	return activityIndex{x.byID.Copy(), x.bySession.Copy(), x.byExpiry.Copy()}
}

func sessionKey(m *memory.Memory) hashedID {
	return hashedID{maphash.String(hashSeed, m.Metadata.SessionID()), m.ID}
}

// setActivity adds a session or an observation, or replaces it.
func (s *Snapshot) setActivity(m *memory.Memory) {
	s.dropActivity(m.ID)
	s.activity.byID.Set(m.ID, m)
	s.activity.bySession.Set(sessionKey(m))
	s.activity.byExpiry.Set(expiryKey(m))
	s.memoryBytes += heapBytes(m) + labelBytes(m.Labels)
}

// dropActivity returns the memory that it has taken out, or nil.
func (s *Snapshot) dropActivity(id int64) *memory.Memory {
	m, found := s.activity.byID.Get(id)
	if found {
		s.activity.byID.Delete(id)
		s.activity.bySession.Delete(sessionKey(m))
		s.activity.byExpiry.Delete(expiryKey(m))
		s.memoryBytes -= heapBytes(m) + labelBytes(m.Labels)
	}
	return m
}

// Activity yields the sessions and observations in every state, the overdue ones too, by ascending id.
func (s *Snapshot) Activity() iter.Seq[*memory.Memory] { return values(s.activity.byID) }

// ActivityOf yields that part of Activity which has the session's id, whoever owns it.
func (s *Snapshot) ActivityOf(session string) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		hash := maphash.String(hashSeed, session)
		s.activity.bySession.Ascend(hashedID{hash: hash}, func(entry hashedID) bool {
			m, _ := s.activity.byID.Get(entry.id)
			return entry.hash == hash && (m.Metadata.SessionID() != session || yield(m))
		})
	}
}

// Overdue returns the ids of the sessions and observations whose time is up.
func (s *Snapshot) Overdue(now time.Time) (ids []int64) {
	s.activity.byExpiry.Scan(func(entry hashedID) bool {
		due := entry.hash <= uint64(now.UnixMicro())
		if due {
			ids = append(ids, entry.id)
		}
		return due
	})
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
	if m, found := s.activity.byID.Get(id); found && !m.Overdue(*s.activityAt) {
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
		if m, found := next.activity.byID.Get(id); found && m.Overdue(now) {
			next.dropActivity(id)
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
