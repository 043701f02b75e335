package corpus

import (
	"cmp"
	"iter"
	"path"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// A documentIndex finds roots by key, and both ends of a wiki link by the name of the note.
type documentIndex struct {
	roots    set[hashedID] // in any state, under their keys
	names    set[hashedID] // the active roots
	mentions set[hashedID] // the active fragments, under each name that they link to
}

func (d *documentIndex) add(m *memory.Memory) { d.eachEntry(m, (*set[hashedID]).add) }

func (d *documentIndex) remove(m *memory.Memory) {
	d.eachEntry(m, func(index *set[hashedID], entry hashedID) { index.delete(entry) })
}

func (d *documentIndex) eachEntry(m *memory.Memory, change func(*set[hashedID], hashedID)) {
	if m.IsRoot() {
		change(&d.roots, hashedID{hashOf(m.Document), m.ID})
	}
	if m.Document == "" || m.State() != memory.Active {
		return
	}
	if m.IsRoot() {
		change(&d.names, hashedID{nameHash(memory.NotePath(m.Document)), m.ID})
	}
	for _, target := range m.WikiLinks() {
		change(&d.mentions, hashedID{nameHash(target), m.ID})
	}
}

func nameHash(notePath string) uint64 { return hashOf(path.Base(notePath)) }

func anyMemory(*memory.Memory) bool { return true }

// HasDocuments reports whether any document is live.
func (s *Snapshot) HasDocuments() bool { return s.documents.names.len() > 0 }

// Roots yields the roots of all documents, live or deleted, by key and then by id.
func (s *Snapshot) Roots() iter.Seq[*memory.Memory] {
	var roots []*memory.Memory
	for entry := range s.documents.roots.all() {
		roots = append(roots, s.Get(entry.id))
	}
	slices.SortFunc(roots, byKey)
	return slices.Values(roots)
}

func byKey(a, b *memory.Memory) int {
	return cmp.Or(cmp.Compare(a.Document, b.Document), cmp.Compare(a.ID, b.ID))
}

// RootsOf returns those with one key.
func (s *Snapshot) RootsOf(key string) []*memory.Memory {
	roots := s.lookup(&s.documents.roots, hashOf(key), func(root *memory.Memory) bool { return root.Document == key })
	slices.SortFunc(roots, byKey)
	return roots
}

// RootsNamed returns the live roots that may have the last element of a memory.NotePath as their name.
func (s *Snapshot) RootsNamed(notePath string) []*memory.Memory {
	return s.lookup(&s.documents.names, nameHash(notePath), anyMemory)
}

// Mentions returns the live fragments that may have a wiki link to a note of that name.
func (s *Snapshot) Mentions(notePath string) []*memory.Memory {
	return s.lookup(&s.documents.mentions, nameHash(notePath), anyMemory)
}

// Fragments returns those of every version of a document, by ascending id. A purged one is no longer among them.
func (s *Snapshot) Fragments(root *memory.Memory) (fragments []*memory.Memory) {
	for _, link := range s.Links(root.ID) {
		if s.Joins(link) {
			fragments = append(fragments, s.Get(link.From))
		}
	}
	return fragments
}

// RootOf returns the root of the document that a memory is part of, or nil.
func (s *Snapshot) RootOf(m *memory.Memory) *memory.Memory {
	if m.IsRoot() {
		return m
	}
	if m.IsFragment() {
		for _, link := range s.Links(m.ID) {
			if s.Joins(link) {
				return s.Get(link.To)
			}
		}
	}
	return nil
}

// Joins reports whether the link is the one that makes a fragment part of its document.
func (s *Snapshot) Joins(link memory.Link) bool {
	if link.Type != memory.LinkExtends {
		return false
	}
	from, to := s.Get(link.From), s.Get(link.To)
	return from != nil && to != nil && from.IsFragment() && to.IsRoot() && from.Document == to.Document
}
