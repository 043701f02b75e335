package memory

import (
	"cmp"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

// State says whether a memory is served, and if not, why.
type State string

// The states of a memory.
const (
	Active     State = "active"
	Superseded State = "superseded"
	Deleted    State = "deleted"
	Purged     State = "purged"
)

// A Retirement is one period in which a memory was not active.
type Retirement struct {
	State     State     `json:"state"`
	At        time.Time `json:"at"`
	By        string    `json:"by,omitempty"` // a Caller.Name
	Reason    string    `json:"reason,omitempty"`
	Successor int64     `json:"successor,omitempty"` // set when Superseded
	Expired   bool      `json:"expired,omitempty"`   // deleted because its time ran out
	UndoneAt  time.Time `json:"undone_at,omitzero"`
	UndoneBy  string    `json:"undone_by,omitempty"`
}

// Retirements is a memory's whole record of state changes, oldest first. Its
// present state and its state at any earlier time both follow from it.
type Retirements []Retirement

// State returns the present state. Purged outranks deleted, which outranks superseded.
func (r Retirements) State() State {
	if len(r) == 0 {
		return Active
	}
	for _, state := range [...]State{Purged, Deleted, Superseded} {
		if _, ok := r.InForce(state); ok {
			return state
		}
	}
	return Active
}

// InForce returns the retirement of that kind that has not been undone.
func (r Retirements) InForce(state State) (Retirement, bool) {
	for _, retirement := range r {
		if retirement.State == state && retirement.UndoneAt.IsZero() {
			return retirement, true
		}
	}
	return Retirement{}, false
}

// Successor returns the id of the memory that supersedes this one, or 0.
func (r Retirements) Successor() int64 {
	retirement, _ := r.InForce(Superseded)
	return retirement.Successor
}

// With returns a copy that ends with one more retirement.
func (r Retirements) With(retirement Retirement) Retirements {
	return append(slices.Clone(r), retirement)
}

func (r Retirements) retiredAt(t time.Time) bool {
	return slices.ContainsFunc(r, func(p Retirement) bool {
		return !p.At.After(t) && (p.UndoneAt.IsZero() || p.UndoneAt.After(t))
	})
}

// A StateChange replaces the retirements of one memory.
type StateChange struct {
	ID          int64
	Retirements Retirements
}

// A state travels in its memory's export line, and the memory's purge rewrites it.
var stateKind = &kind[StateChange]{
	name:       "state",
	list:       func(r *Records) *[]StateChange { return &r.States },
	inSnapshot: true,
	ids:        func(s *StateChange) []*int64 { return []*int64{&s.ID} },
	compare:    func(a, b StateChange) int { return cmp.Compare(a.ID, b.ID) },
	encode:     func(s StateChange, row *Row) error { return row.setJSON(nil, s.Retirements) },
	decode: func(_ *RowDecoder, row Row, s *StateChange) error {
		s.ID = row.ID
		return decodeJSON(&s.Retirements, row.Body)
	},
}

// readRetirements reads a memory's record of state changes. If the line has none, state and superseded_by imply it.
func readRetirements(o *fields.Object, id int64) Retirements {
	successor, listed := readID(o, "superseded_by"), o.Has("retirements")
	var all Retirements
	all = append(all, fields.NestedList(o, "retirements", readRetirement)...)
	if !listed && successor != 0 {
		all = all.With(Retirement{State: Superseded, Successor: successor})
	}
	state := fields.Choice(o, "state", all.State(), Active, Superseded, Deleted, Purged)
	if !listed && state != Active && state != all.State() {
		all = all.With(Retirement{State: state})
	}
	switch {
	case state != all.State() && listed:
		o.Fail("state", "is %s, but its retirements make it %s", state, all.State())
	case state != all.State():
		o.Fail("state", "is %s, but superseded_by is set", state)
	case successor != 0 && successor != all.Successor():
		o.Fail("superseded_by", "is %d, but its retirements say otherwise", successor)
	}
	checkRetirements(o, id, all)
	return all
}

func checkRetirements(o *fields.Object, id int64, all Retirements) {
	inForce := map[State]bool{}
	for _, r := range all {
		if id != 0 && r.Successor == id {
			o.Fail("superseded_by", "a memory cannot supersede itself")
		}
		if r.UndoneAt.IsZero() {
			if inForce[r.State] {
				o.Fail("retirements", "the memory is %s twice at once", r.State)
			}
			inForce[r.State] = true
		}
	}
}

func readRetirement(o *fields.Object) Retirement {
	r := Retirement{
		State: fields.Choice(o, "state", "", Superseded, Deleted, Purged),
		At:    o.Time("at"), By: o.Text("by"), Reason: o.Text("reason"), Successor: readID(o, "successor"),
		UndoneAt: o.Time("undone_at"), UndoneBy: o.Text("undone_by"), Expired: o.Flag("expired"),
	}
	if r.Successor != 0 && r.State != Superseded {
		o.Fail("successor", "belongs only to the state superseded")
	}
	return r
}
