package corpus

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/memweir/memweir/internal/memory"
)

// A hashedID files a memory under the hash of some text of its own, or under its time of expiry.
type hashedID struct {
	hash uint64
	id   int64
}

func (a hashedID) compare(b hashedID) int {
	if a.hash != b.hash {
		return cmp.Compare(a.hash, b.hash)
	}
	return cmp.Compare(a.id, b.id)
}

// hashOf is the same in every process, as files hold it.
func hashOf(text string) uint64 { return xxhash.Sum64String(text) }

func claimHash(m *memory.Memory) uint64 { return hashOf(m.Project + "\x00" + m.Metadata.ClaimKey()) }

// filedUnder yields the ids that have a hash, ascending.
func filedUnder(index *set[hashedID], hash uint64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for entry := range index.ascend(hashedID{hash: hash}) {
			if entry.hash != hash || !yield(entry.id) {
				return
			}
		}
	}
}

// Duplicates returns the memories, in any state, with the scope and wording of m, newest first.
func (s *Snapshot) Duplicates(m *memory.Memory) []*memory.Memory {
	wording := memory.Wording(m.Content)
	return s.lookup(&s.wordings, hashOf(wording), func(other *memory.Memory) bool {
		return memory.SameScope(m, other) && (other.Content == m.Content || memory.Wording(other.Content) == wording)
	})
}

// Passages returns the active fragments of m's project with its wording, newest first.
func (s *Snapshot) Passages(m *memory.Memory) []*memory.Memory {
	wording := memory.Wording(m.Content)
	return s.lookup(&s.wordings, hashOf(wording), func(other *memory.Memory) bool {
		return other.IsFragment() && other.State() == memory.Active && other.Project == m.Project && memory.Wording(other.Content) == wording
	})
}

// quoted returns the newest q.Limit accepted memories whose whole text is the query.
func (s *Snapshot) quoted(q Query) (ids []int64) {
	found := s.lookup(&s.wordings, hashOf(memory.Wording(q.Text)), func(m *memory.Memory) bool { return q.quotes(m) && !m.IsRoot() && q.Accept(m) })
	for _, m := range found[:min(len(found), q.Limit)] {
		ids = append(ids, m.ID)
	}
	return ids
}

// SameClaim returns the active memories of m's project and user with its claim key, newest first.
func (s *Snapshot) SameClaim(m *memory.Memory) []*memory.Memory {
	return s.lookup(&s.claims, claimHash(m), func(other *memory.Memory) bool {
		return other.Project == m.Project && other.Metadata.ClaimKey() == m.Metadata.ClaimKey() && memory.SameUser(m, other)
	})
}

func (s *Snapshot) lookup(index *set[hashedID], hash uint64, matches func(*memory.Memory) bool) []*memory.Memory {
	var found []*memory.Memory
	for id := range filedUnder(index, hash) {
		if m := s.Get(id); matches(m) {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, memory.NewestFirst)
	return found
}

// LastID returns the highest id of a memory, or 0.
func (s *Snapshot) LastID() int64 {
	id, _ := first(s.memories.descend(math.MaxInt64))
	last, _ := first(s.activity.byID.descend(math.MaxInt64))
	return max(id, last)
}
