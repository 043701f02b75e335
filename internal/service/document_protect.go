package service

import (
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// checkUnprotected refuses to change one part of a document, which would then differ from its text.
func checkUnprotected(snapshot *corpus.Snapshot, m *memory.Memory) error {
	if snapshot.RootOf(m) == nil {
		return nil
	}
	return fmt.Errorf("%w: memory %d is part of the document %.200q; change the file and sync or store it again, or delete the whole document",
		api.ErrProtected, m.ID, m.Document)
}

// checkLinkable refuses the links that would retire a part of a document, add one to it, or set two against each other.
func checkLinkable(snapshot *corpus.Snapshot, from *memory.Memory, kind memory.LinkType, to *memory.Memory) error {
	joins := snapshot.Joins(memory.Link{From: from.ID, To: to.ID, Type: kind}) && !to.Same(snapshot.RootOf(from))
	within := kind == memory.LinkContradicts && snapshot.RootOf(from).Same(snapshot.RootOf(to))
	if kind == memory.LinkSupersedes || joins || within {
		return checkUnprotected(snapshot, to)
	}
	return nil
}

// checkUnlinkable refuses to remove a link that a document's text makes.
func checkUnlinkable(snapshot *corpus.Snapshot, link memory.Link) error {
	if snapshot.Joins(link) || link.Reason == memory.ReasonWikiLink {
		return checkUnprotected(snapshot, snapshot.Get(link.From))
	}
	return nil
}
