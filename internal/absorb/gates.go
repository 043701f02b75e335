package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// What a gate can say.
const (
	verdictPass   = "pass"
	verdictWaived = "waived"
	verdictFlag   = "flag" // the pair may be flagged, but not superseded
	verdictRefuse = "refuse"
)

// A gate returns its verdict on a pair, and the reason unless it plainly passes.
type gate struct {
	name  string
	check func(p *planner, m *memory.Memory, c pair) (verdict, reason string)
}

var gates = []gate{{"type", typeGate}, {"project", projectGate}, {"access", accessGate}, {"floor", floorGate}}

// typeGate keeps a note from retiring an open todo.
func typeGate(_ *planner, m *memory.Memory, c pair) (verdict, reason string) {
	if (m.IsTurn() || c.old.IsTurn()) && c.origin != edited {
		return verdictRefuse, "a turn of a conversation records what was said, so only its own edit replaces it, and it replaces nothing"
	}
	if m.Structured || c.old.Structured {
		return verdictRefuse, "an experiment, an artifact or evidence records what was done, so nothing replaces it, and it replaces nothing"
	}
	if m.Document != "" || c.old.Document != "" {
		return documentGate(m, c)
	}
	if m.Type() != c.old.Type() {
		return verdictRefuse, fmt.Sprintf("the old memory is %s, the new one %s", describeType(c.old), describeType(m))
	}
	return verdictPass, ""
}

func describeType(m *memory.Memory) string {
	if m.Type() == "" {
		return "a plain fact"
	}
	return fmt.Sprintf("of type %.40q", m.Type())
}

func projectGate(_ *planner, m *memory.Memory, c pair) (verdict, reason string) {
	if m.Project != c.old.Project {
		return verdictRefuse, fmt.Sprintf("the old memory is in project %q, the new one in %q", c.old.Project, m.Project)
	}
	return verdictPass, ""
}

func accessGate(p *planner, m *memory.Memory, c pair) (verdict, reason string) {
	switch {
	case !slices.Equal(m.Subjects, c.old.Subjects):
		return verdictRefuse, "they have different subjects"
	case usersDiffer(m, c):
		return verdictRefuse, "they have different values of metadata.user_id"
	case !m.SameAudience(c.old.Access) && !hidesNothing(m, c):
		return verdictRefuse, "they have different readers"
	case !p.call.Caller.MayWrite(c.old):
		return verdictFlag, "the caller may not write the old memory"
	}
	return verdictPass, ""
}

// usersDiffer takes a memory without a user_id for another user's, unless the caller chose the pair by
// id. An edit may correct the user_id along with the text.
func usersDiffer(m *memory.Memory, c pair) bool {
	switch {
	case c.origin == edited || memory.SameUser(m, c.old):
		return false
	case c.origin == namedByID || c.origin == reviewed:
		return m.Metadata.UserID() != "" && c.old.Metadata.UserID() != ""
	}
	return true
}

func floorGate(p *planner, _ *memory.Memory, c pair) (verdict, reason string) {
	switch {
	case c.origin != nearby && c.origin != surveyed:
		return verdictWaived, "the caller named the target"
	case c.cosine == nil:
		return verdictFlag, "there is no vector to compare"
	case p.call.Floor == nil:
		return verdictFlag, "the embedding model has no calibrated floor"
	case c.origin == surveyed:
		return verdictFlag, "it was raised by a survey"
	case !p.overFloor(c):
		return verdictRefuse, fmt.Sprintf("cosine %.2f is under %.2f", *c.cosine, *p.call.Floor)
	}
	return verdictPass, ""
}
