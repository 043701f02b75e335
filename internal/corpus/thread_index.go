package corpus

import (
	"cmp"
	"iter"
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
	key := threadKey{name: hashOf(m.Metadata.Thread()), position: m.Position(), id: m.ID}
	key.scope = hashOf(m.Project + "\x00" + strings.Join(m.Subjects, "\x00"))
	if m.IsTurn() && m.Owner != "" {
		key.owner = hashOf(m.Owner)
	}
	return key
}

func (a threadKey) compare(b threadKey) int {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.scope, b.scope), cmp.Compare(a.owner, b.owner),
		cmp.Compare(a.position, b.position), cmp.Compare(a.id, b.id))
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
	for entry := range s.threads.ascend(threadKey{name: key.name, scope: key.scope}) {
		if entry.name != key.name || entry.scope != key.scope {
			return
		}
		visit(s.Get(entry.id))
	}
}

// Threads returns one accepted memory of each thread of that name. It does not look into those that are not wanted.
func (s *Snapshot) Threads(name string, wanted func(project string, subjects []string) bool, accept func(*memory.Memory) bool) (found []*memory.Memory) {
	for from := (threadKey{name: hashOf(name)}); ; {
		next, more := first(s.threads.ascend(from))
		if !more || next.name != from.name {
			return found
		}
		if member, owners := s.Get(next.id), map[string]bool{}; wanted(member.Project, member.Subjects) {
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
	before = s.beside(m, s.threads.descend, n, mostLookedAt, accept)
	slices.Reverse(before)
	return before, s.beside(m, s.threads.ascend, n, mostLookedAt, accept)
}

// A threadWalk is the thread index's ascend or descend.
type threadWalk = func(from threadKey) iter.Seq2[threadKey, struct{}]

// beside returns up to n accepted memories on one side of m, the nearest first. It never crosses an access boundary.
func (s *Snapshot) beside(m *memory.Memory, walk threadWalk, n, mostLookedAt int, accept func(*memory.Memory) bool) (found []*memory.Memory) {
	if m.Metadata.Thread() == "" || n == 0 {
		return nil
	}
	key, lookedAt, last := threadKeyOf(m), 0, int64(0)
	for entry := range walk(key) {
		if entry.name != key.name || entry.scope != key.scope || entry.owner != key.owner {
			break
		}
		if other := s.Get(entry.id); entry.position != key.position && accept(other) && m.SameAudience(other.Access) && slices.Equal(m.Subjects, other.Subjects) {
			found = append(found, other)
		}
		if entry.position != last { // The versions of a turn count once.
			lookedAt, last = lookedAt+1, entry.position
		}
		if len(found) >= n || lookedAt >= mostLookedAt {
			break
		}
	}
	return found
}
