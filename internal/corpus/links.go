package corpus

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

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
	return slices.DeleteFunc(s.AllLinks(id), memory.Link.Removed)
}

// Between returns the links between two memories, in either direction, with the removed ones.
func (s *Snapshot) Between(a, b int64) (links []memory.Link) {
	for _, ends := range [][2]int64{{a, b}, {b, a}} {
		s.edges.Ascend(edge{at: a, link: &memory.Link{From: ends[0], To: ends[1]}}, func(e edge) bool {
			within := e.at == a && e.link.From == ends[0] && e.link.To == ends[1]
			if within {
				links = append(links, *e.link)
			}
			return within
		})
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
		if other := s.Get(link.Other(id)); other != nil && link.Type == memory.LinkSupersedes && !slices.Contains(records.Memories, other) {
			records.Memories = append(records.Memories, other)
		}
	}
	return records
}

// AllLinks is Links with the removed ones.
func (s *Snapshot) AllLinks(id int64) []memory.Link {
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
