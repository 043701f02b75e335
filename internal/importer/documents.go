package importer

import (
	"fmt"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A documentID is what a root and its fragments have in common. It is zero for any other memory.
type documentID struct{ key, project, owner, subjects string }

func documentOf(m *memory.Memory) documentID {
	if m.Document == "" {
		return documentID{}
	}
	return documentID{m.Document, m.Project, m.Owner, fmt.Sprintf("%q", m.Subjects)}
}

// selectPart has a merge write a document whole, or not at all if the store has one of that key, since the fragments
// of two versions must not mix. stored, which may be nil, is the store's memory with the same wording.
func selectPart(snapshot *corpus.Snapshot, it *item, stored *memory.Memory) {
	if !hasDocument(snapshot, it.document) {
		return
	}
	if it.action = dropped; stored != nil && documentOf(stored) == it.document {
		it.action, it.id, it.storedActive = inStoreAlready, stored.ID, stored.State() == memory.Active
	}
}

func hasDocument(snapshot *corpus.Snapshot, id documentID) bool {
	for _, root := range snapshot.RootsOf(id.key) {
		if documentOf(root) == id {
			return true
		}
	}
	return false
}

// documentsNote counts the documents of which the file has fragments that the store lacks.
func (p *Plan) documentsNote() []string {
	differing := map[documentID]bool{}
	for _, it := range p.order {
		if it.document.key != "" && it.action == dropped {
			differing[it.document] = true
		}
	}
	if len(differing) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Documents that stay as the store has them, though the file has another version: %d.", len(differing))}
}
