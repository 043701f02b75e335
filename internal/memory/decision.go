package memory

import "time"

// A Decision records why New did or did not supersede Old. With the two memories
// at the cited revisions, it holds the gates' whole input.
type Decision struct {
	New         int64         `json:"new"`
	Old         int64         `json:"old"`
	NewRevision int           `json:"new_revision,omitempty"`
	OldRevision int           `json:"old_revision,omitempty"`
	At          time.Time     `json:"at"`
	Caller      string        `json:"caller,omitempty"`
	Context     string        `json:"context,omitempty"`
	Cosine      *float64      `json:"cosine"` // nil if either had no vector
	Gates       []GateVerdict `json:"gates"`
	Outcome     Outcome       `json:"outcome"`
	Reason      string        `json:"reason"`
}

// Outcome is what a decision did to the old memory.
type Outcome string

// The outcomes of a decision.
const (
	OutcomeSuperseded Outcome = "superseded"
	OutcomeFlagged    Outcome = "flagged" // both stay live, as an open conflict
	OutcomeKept       Outcome = "kept"
)

// A GateVerdict is one gate's answer about a pair. Its reason quotes no memory's content.
type GateVerdict struct {
	Gate    string `json:"gate"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason,omitempty"`
}
