package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// claimless are the types that do not say how things are, and so cannot contradict a document.
var claimless = []string{memory.TypeTodo, memory.TypeIssue, memory.TypeSection, memory.TypeDeadEnd}

// documentGate is the type gate of a pair with a side in a document. Only its file changes a document,
// and only someone's choice lets a fragment retire a fact.
func documentGate(m *memory.Memory, c pair) (verdict, reason string) {
	part, other := c.old, m
	if part.Document == "" {
		part, other = m, c.old
	}
	switch {
	case part.IsRoot() || other.Document != "":
		return verdictRefuse, "a document's fragments are weighed only against facts"
	case part.Same(m) && c.origin == reviewed:
		return verdictWaived, "the document was chosen"
	case slices.Contains(claimless, other.Type()):
		return verdictRefuse, fmt.Sprintf("one is part of a document, the other %s", describeType(other))
	}
	return verdictFlag, fmt.Sprintf("#%d is part of the document %.100q, which only a change of its file alters", part.ID, part.Document)
}

// hidesNothing reports whether a pair with different readers may go on: one with a fragment
// is at most flagged, unless that is chosen over the fact, and then all must be able to read it.
func hidesNothing(m *memory.Memory, c pair) bool {
	if m.IsFragment() && c.origin == reviewed {
		return m.SameAudience(memory.Access{})
	}
	return m.IsFragment() || c.old.IsFragment()
}
