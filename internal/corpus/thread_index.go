package corpus

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// A threadKey files a memory under the hashes of its thread's name, of its project and subjects, and of a turn's owner.
// Other memories with metadata.thread have no owner here, since agents may share such a thread.
type threadKey struct {
	name, scope, owner uint64
	position, id       int64
}

func threadKeyOf(m *memory.Memory) threadKey {
	key := threadKey{name: maphash.String(hashSeed, m.Metadata.Thread()), position: m.Position(), id: m.ID}
	key.scope = maphash.Comparable(hashSeed, [2]string{m.Project, strings.Join(m.Subjects, "\x00")})
	if m.IsTurn() && m.Owner != "" {
		key.owner = maphash.String(hashSeed, m.Owner)
	}
	return key
}

func (a threadKey) less(b threadKey) bool {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.scope, b.scope), cmp.Compare(a.owner, b.owner),
		cmp.Compare(a.position, b.position), cmp.Compare(a.id, b.id)) < 0
}

// Thread returns the memories, in any state and no particular order, that are in the same thread as m, which need not be stored.
func (s *Snapshot) Thread(m *memory.Memory) (members []*memory.Memory) {
	s.inScope(threadKeyOf(m), func(other *memory.Memory) {
		if memory.SameThread(m, other) {
			members = append(members, other)
		}
	})
	return members
}

func (s *Snapshot) inScope(key threadKey, visit func(*memory.Memory)) {
	s.threads.Ascend(threadKey{name: key.name, scope: key.scope}, func(entry threadKey) bool {
		within := entry.name == key.name && entry.scope == key.scope
		if within {
			visit(s.Get(entry.id))
		}
		return within
	})
}

// Threads returns one accepted memory of each thread of that name. It does not look into those that are not wanted.
func (s *Snapshot) Threads(name string, wanted func(project string, subjects []string) bool, accept func(*memory.Memory) bool) (found []*memory.Memory) {
	for from := (threadKey{name: maphash.String(hashSeed, name)}); ; {
		var next threadKey
		s.threads.Ascend(from, func(entry threadKey) bool { next = entry; return false })
		if next.id == 0 || next.name != from.name {
			return found
		}
		if first, owners := s.Get(next.id), map[string]bool{}; wanted(first.Project, first.Subjects) {
			s.inScope(next, func(m *memory.Memory) {
				if !owners[m.Owner] && m.Metadata.Thread() == name && wanted(m.Project, m.Subjects) && accept(m) {
					found, owners[m.Owner] = append(found, m), true
				}
			})
		}
		from = threadKey{name: next.name, scope: next.scope, owner: math.MaxUint64, position: math.MaxInt64}
	}
}

// Around returns up to n accepted memories on each side of m in its thread, in the thread's order.
func (s *Snapshot) Around(m *memory.Memory, n int, accept func(*memory.Memory) bool) (before, after []*memory.Memory) {
	const mostLookedAt = 1000
	before = s.beside(m, s.threads.Descend, n, mostLookedAt, accept)
	slices.Reverse(before)
	return before, s.beside(m, s.threads.Ascend, n, mostLookedAt, accept)
}

// beside returns up to n accepted memories on one side of m, the nearest first. It never crosses an access boundary.
func (s *Snapshot) beside(m *memory.Memory, walk func(threadKey, func(threadKey) bool), n, mostLookedAt int, accept func(*memory.Memory) bool) (found []*memory.Memory) {
	if m.Metadata.Thread() == "" || n == 0 {
		return nil
	}
	key, lookedAt, last := threadKeyOf(m), 0, int64(0)
	walk(key, func(entry threadKey) bool {
		if entry.name != key.name || entry.scope != key.scope || entry.owner != key.owner {
			return false
		}
		if other := s.Get(entry.id); entry.position != key.position && accept(other) && m.SameAudience(other.Access) && slices.Equal(m.Subjects, other.Subjects) {
			found = append(found, other)
		}
		if entry.position != last { // The versions of a turn count once.
			lookedAt, last = lookedAt+1, entry.position
		}
		return len(found) < n && lookedAt < mostLookedAt
	})
	return found
}
