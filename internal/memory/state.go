package memory

import (
	"slices"
	"time"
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
