package corpus

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/memweir/memweir/internal/memory"
)

// An edge files a link under one of its ends.
type edge struct {
	at, from, to int64
	kind         uint64 // the start of the type's name, which tells all types apart and keeps their order
}

func (a edge) compare(b edge) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind))
}

func (s *Snapshot) setLink(link memory.Link) {
	var name [8]byte
	copy(name[:], link.Type)
	for _, at := range [...]int64{link.From, link.To} {
		s.edges.put(edge{at, link.From, link.To, binary.BigEndian.Uint64(name[:])}, &link)
	}
	s.memoryBytes += int64(unsafe.Sizeof(link)) + int64(len(link.Reason))
}

// Links returns the links from and to a memory, without the removed ones.
func (s *Snapshot) Links(id int64) []memory.Link {
	return slices.DeleteFunc(s.AllLinks(id), memory.Link.Removed)
}

// Between returns the links between two memories, in either direction, with the removed ones.
func (s *Snapshot) Between(a, b int64) (links []memory.Link) {
	for _, ends := range [][2]int64{{a, b}, {b, a}} {
		for e, link := range s.edges.ascend(edge{at: a, from: ends[0], to: ends[1]}) {
			if e.at != a || e.from != ends[0] || e.to != ends[1] {
				break
			}
			links = append(links, *link)
		}
	}
	return links
}

// About returns a memory with its vector, all its links, and the versions next to it.
func (s *Snapshot) About(id int64) memory.Records {
	records := memory.Records{Memories: append([]*memory.Memory{s.Get(id)}, s.Get(id).Sharers(s.All())...), Links: s.AllLinks(id)}
	if embedding := s.Embedding(id); embedding != nil {
		records.Vectors = []memory.Vector{{ID: id, Model: s.head.Model, Embedding: embedding}}
	}
	for _, link := range records.Links {
		if other := s.Get(link.Other(id)); other != nil && link.Type == memory.LinkSupersedes && !slices.ContainsFunc(records.Memories, other.Same) {
			records.Memories = append(records.Memories, other)
		}
	}
	return records
}

// AllLinks is Links with the removed ones.
func (s *Snapshot) AllLinks(id int64) []memory.Link {
	var links []memory.Link
	for e, link := range s.edges.ascend(edge{at: id}) {
		if e.at != id {
			break
		}
		links = append(links, *link)
	}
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
