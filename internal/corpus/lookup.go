package corpus

import (
	"hash/maphash"
	"slices"

	"github.com/tidwall/btree"

	"github.com/memweir/memweir/internal/memory"
)

// A hashedID files a memory under the hash of some text of its own, or under its time of expiry.
type hashedID struct {
	hash uint64
	id   int64
}

func (a hashedID) less(b hashedID) bool { return a.hash < b.hash || a.hash == b.hash && a.id < b.id }

var hashSeed = maphash.MakeSeed()

func wordingHash(wording string) uint64 { return maphash.String(hashSeed, wording) }

func claimHash(m *memory.Memory) uint64 {
	return maphash.Comparable(hashSeed, [2]string{m.Project, m.Metadata.ClaimKey()})
}

// Duplicates returns the memories, in any state, with the scope and wording of m, newest first.
func (s *Snapshot) Duplicates(m *memory.Memory) []*memory.Memory {
	wording := memory.Wording(m.Content)
	return s.lookup(s.wordings, wordingHash(wording), func(other *memory.Memory) bool {
		return memory.SameScope(m, other) && (other.Content == m.Content || memory.Wording(other.Content) == wording)
	})
}

// Passages returns the active fragments of m's project with its wording, newest first.
func (s *Snapshot) Passages(m *memory.Memory) []*memory.Memory {
	wording := memory.Wording(m.Content)
	return s.lookup(s.wordings, wordingHash(wording), func(other *memory.Memory) bool {
		return other.IsFragment() && other.State() == memory.Active && other.Project == m.Project && memory.Wording(other.Content) == wording
	})
}

// quoted returns the newest q.Limit accepted memories whose whole text is the query.
func (s *Snapshot) quoted(q Query) (ids []int64) {
	found := s.lookup(s.wordings, wordingHash(memory.Wording(q.Text)), func(m *memory.Memory) bool { return q.quotes(m) && !m.IsRoot() && q.Accept(m) })
	for _, m := range found[:min(len(found), q.Limit)] {
		ids = append(ids, m.ID)
	}
	return ids
}

// SameClaim returns the active memories of m's project and user with its claim key, newest first.
func (s *Snapshot) SameClaim(m *memory.Memory) []*memory.Memory {
	return s.lookup(s.claims, claimHash(m), func(other *memory.Memory) bool {
		return other.Project == m.Project && other.Metadata.ClaimKey() == m.Metadata.ClaimKey() && memory.SameUser(m, other)
	})
}

func (s *Snapshot) lookup(tree *btree.BTreeG[hashedID], hash uint64, matches func(*memory.Memory) bool) []*memory.Memory {
	var found []*memory.Memory
	tree.Ascend(hashedID{hash: hash}, func(entry hashedID) bool {
		if entry.hash != hash {
			return false
		}
		if m := s.Get(entry.id); matches(m) {
			found = append(found, m)
		}
		return true
	})
	slices.SortFunc(found, memory.NewestFirst)
	return found
}

// LastID returns the highest id of a memory, or 0.
func (s *Snapshot) LastID() int64 {
	id, _, _ := s.memories.Max()
	last, _, _ := s.activity.byID.Max()
	return max(id, last)
}
