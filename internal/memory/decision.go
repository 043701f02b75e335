package memory

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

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

var decisionKind = &kind[Decision]{
	name: "decision",
	list: func(r *Records) *[]Decision { return &r.Decisions },
	ids:  func(d *Decision) []*int64 { return []*int64{&d.New, &d.Old} },
	part: func(d Decision) string { return fmt.Sprintf("%d %d %d", d.New, d.Old, d.At.UnixMicro()) },
	compare: func(a, b Decision) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.New, b.New), cmp.Compare(a.Old, b.Old))
	},
	encode: func(d Decision, row *Row) error {
		common := decisionCommon{d.Caller, d.Context}
		d.Caller, d.Context = "", ""
		return row.setJSON(common, d)
	},
	decode: func(_ *RowDecoder, row Row, d *Decision) error { return decodeJSON(d, row.Body, row.Common) },
	read:   readDecision,
	purge: func(d Decision, p *purge) {
		d.Caller, d.Context, d.Reason, d.Gates = p.unnamed(d.Caller), "", "", p.verdicts(d.Gates)
		p.Decisions = append(p.Decisions, d)
	},
}

type decisionCommon struct {
	Caller  string `json:"caller,omitempty"`
	Context string `json:"context,omitempty"`
}

func readDecision(o *fields.Object) Records {
	d := Decision{
		NewRevision: readRevision(o, "new_revision"), OldRevision: readRevision(o, "old_revision"),
		At: o.Time("at"), Caller: o.Text("caller"), Context: readBoundedText(o, "context", MaxContextChars),
		Cosine:  fields.Decode[*float64](o, "cosine", "a number"),
		Gates:   fields.NestedList(o, "gates", readVerdict),
		Outcome: fields.Choice(o, "outcome", "", OutcomeSuperseded, OutcomeFlagged, OutcomeKept),
		Reason:  o.Text("reason"),
	}
	if d.Forced = o.Flag("forced"); o.Has("proposed") {
		d.Proposed = fields.Choice(o, "proposed", "", OutcomeSuperseded, OutcomeFlagged, OutcomeKept)
	}
	d.New, d.Old = readEnds(o, "new", "old")
	if d.At.IsZero() {
		o.Fail("at", "is missing")
	}
	if d.Cosine != nil && math.Abs(*d.Cosine) > 1 {
		o.Fail("cosine", "must be from -1 to 1")
	}
	return Records{Decisions: []Decision{d}}
}

func readVerdict(o *fields.Object) GateVerdict {
	o.Require("gate", "verdict")
	confidence := fields.Decode[float64](o, "confidence", "a number")
	if confidence < 0 || confidence > 1 {
		o.Fail("confidence", "must be from 0 to 1")
	}
	return GateVerdict{Gate: o.Text("gate"), Verdict: o.Text("verdict"), Reason: o.Text("reason"), Confidence: confidence,
		Module: o.Text("module"), SHA256: o.Text("sha256"), Shadow: o.Flag("shadow"), MayApprove: o.Flag("may_approve"),
		Log: o.Text("log"), Microseconds: o.Integer("microseconds", 0, math.MaxInt64)}
}
