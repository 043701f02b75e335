package corpus

import (
	"cmp"
	"iter"
	"path"

	"github.com/tidwall/btree"

	"github.com/memweir/memweir/internal/memory"
)

// A documentIndex finds roots by key, and both ends of a wiki link by the name of the note.
type documentIndex struct {
	roots    *btree.BTreeG[*memory.Memory] // in any state, by key
	names    *btree.BTreeG[hashedID]       // the active roots
	mentions *btree.BTreeG[hashedID]       // the active fragments, under each name that they link to
}

func newDocumentIndex(options btree.Options) documentIndex {
	byKey := func(a, b *memory.Memory) bool {
		return cmp.Or(cmp.Compare(a.Document, b.Document), cmp.Compare(a.ID, b.ID)) < 0
	}
	return documentIndex{btree.NewBTreeGOptions(byKey, options), btree.NewBTreeGOptions(hashedID.less, options), btree.NewBTreeGOptions(hashedID.less, options)}
}

func (d documentIndex) copy() documentIndex {
	return documentIndex{d.roots.Copy(), d.names.Copy(), d.mentions.Copy()}
}

func (d documentIndex) len() int { return d.roots.Len() + d.names.Len() + d.mentions.Len() }

func (d documentIndex) add(m *memory.Memory) {
	if m.IsRoot() {
		d.roots.Set(m)
	}
	d.eachName(m, (*btree.BTreeG[hashedID]).Set)
}

func (d documentIndex) remove(m *memory.Memory) {
	if m.IsRoot() {
		d.roots.Delete(m)
	}
	d.eachName(m, (*btree.BTreeG[hashedID]).Delete)
}

func (d documentIndex) eachName(m *memory.Memory, change func(*btree.BTreeG[hashedID], hashedID) (hashedID, bool)) {
	if m.Document == "" || m.State() != memory.Active {
		return
	}
	if m.IsRoot() {
		change(d.names, hashedID{nameHash(memory.NotePath(m.Document)), m.ID})
	}
	for _, target := range m.WikiLinks() {
		change(d.mentions, hashedID{nameHash(target), m.ID})
	}
}

func nameHash(notePath string) uint64 { return wordingHash(path.Base(notePath)) }

func anyMemory(*memory.Memory) bool { return true }

// HasDocuments reports whether any document is live.
func (s *Snapshot) HasDocuments() bool { return s.documents.names.Len() > 0 }

// Roots yields the roots of all documents, live or deleted, by key and then by id.
func (s *Snapshot) Roots() iter.Seq[*memory.Memory] { return s.documents.roots.Scan }

// RootsOf returns those with one key.
func (s *Snapshot) RootsOf(key string) (roots []*memory.Memory) {
	s.documents.roots.Ascend(&memory.Memory{Document: key}, func(root *memory.Memory) bool {
		if root.Document == key {
			roots = append(roots, root)
		}
		return root.Document == key
	})
	return roots
}

// RootsNamed returns the live roots that may have the last element of a memory.NotePath as their name.
func (s *Snapshot) RootsNamed(notePath string) []*memory.Memory {
	return s.lookup(s.documents.names, nameHash(notePath), anyMemory)
}

// Mentions returns the live fragments that may have a wiki link to a note of that name.
func (s *Snapshot) Mentions(notePath string) []*memory.Memory {
	return s.lookup(s.documents.mentions, nameHash(notePath), anyMemory)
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
