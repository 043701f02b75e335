package corpus

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/tidwall/btree"

	"github.com/memweir/memweir/internal/memory"
)

// A hashedID files a memory under the hash of some text of its own.
type hashedID struct {
	hash uint64
	id   int64
}

func (a hashedID) less(b hashedID) bool { return a.hash < b.hash || a.hash == b.hash && a.id < b.id }

var hashSeed = maphash.MakeSeed()

func wordingHash(project, wording string) uint64 {
	return maphash.Comparable(hashSeed, [2]string{project, wording})
}

func claimHash(m *memory.Memory) uint64 {
	return maphash.Comparable(hashSeed, [2]string{m.Project, m.Metadata.ClaimKey()})
}

// Duplicates returns the memories, in any state, with the scope and wording of m, newest first.
func (s *Snapshot) Duplicates(m *memory.Memory) []*memory.Memory {
	wording := memory.Wording(m.Content)
	return s.lookup(s.wordings, wordingHash(m.Project, wording), func(other *memory.Memory) bool {
		return memory.SameScope(m, other) && (other.Content == m.Content || memory.Wording(other.Content) == wording)
	})
}

// SameClaim returns the active memories of m's project with its claim key, newest first.
func (s *Snapshot) SameClaim(m *memory.Memory) []*memory.Memory {
	return s.lookup(s.claims, claimHash(m), func(other *memory.Memory) bool {
		return other.Project == m.Project && other.Metadata.ClaimKey() == m.Metadata.ClaimKey()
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

// An edge files a link under one of its ends.
type edge struct {
	at   int64
	link *memory.Link
}

func (a edge) less(b edge) bool {
	if a.at != b.at {
		return a.at < b.at
	}
	x, y := a.link, b.link
	return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To), cmp.Compare(x.Type, y.Type)) < 0
}

// Links returns the links from and to a memory, without the removed ones.
func (s *Snapshot) Links(id int64) []memory.Link {
	return slices.DeleteFunc(s.allLinks(id), memory.Link.Removed)
}

// About returns a memory with its vector, all its links, and the versions next to it.
func (s *Snapshot) About(id int64) memory.Records {
	records := memory.Records{Memories: []*memory.Memory{s.Get(id)}, Links: s.allLinks(id)}
	if embedding := s.Embedding(id); embedding != nil {
		records.Vectors = []memory.Vector{{ID: id, Model: s.head.Model, Embedding: embedding}}
	}
	for _, link := range records.Links {
		if other := s.Get(link.Other(id)); other != nil && link.Type == memory.LinkSupersedes {
			records.Memories = append(records.Memories, other)
		}
	}
	return records
}

func (s *Snapshot) allLinks(id int64) []memory.Link {
	var links []memory.Link
	s.edges.Ascend(edge{at: id, link: &memory.Link{}}, func(e edge) bool {
		if e.at == id {
			links = append(links, *e.link)
		}
		return e.at == id
	})
	return links
}

// Latest follows a memory's successors to the last one, which may be m itself or deleted.
func (s *Snapshot) Latest(m *memory.Memory) *memory.Memory {
	for range s.Len() { // a damaged store may hold a cycle
		next := s.Get(m.Successor())
		if next == nil {
			break
		}
		m = next
	}
	return m
}
