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
	Gates       []GateVerdict `json:"gates" form:"nullable"`
	Outcome     Outcome       `json:"outcome"`
	Reason      string        `json:"reason"`
	// Proposed is what the outcome was before the modules, if they changed it.
	Proposed Outcome `json:"proposed,omitempty"`
	// Forced says that an admin overruled the modules.
	Forced bool `json:"forced,omitempty"`
}

// Outcome is what a decision did to the old memory.
type Outcome string

// The outcomes of a decision.
const (
	OutcomeSuperseded Outcome = "superseded"
	OutcomeFlagged    Outcome = "flagged" // both stay live, as an open conflict
	OutcomeKept       Outcome = "kept"
)

// A GateVerdict is one gate's answer about a pair.
type GateVerdict struct {
	Gate       string  `json:"gate"`
	Verdict    string  `json:"verdict"`
	Reason     string  `json:"reason,omitempty"`
	Confidence float64 `json:"confidence,omitempty" doc:"The local judge's probability that its verdict is right."`

	// The rest is set for a module.
	Module       string `json:"module,omitempty"`
	SHA256       string `json:"sha256,omitempty"` // the start of it
	Shadow       bool   `json:"shadow,omitempty"`
	MayApprove   bool   `json:"may_approve,omitempty"`
	Log          string `json:"log,omitempty"`
	Microseconds int64  `json:"microseconds,omitempty" range:"0.."`
}
