package transfer

import (
	"cmp"
	"math"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// The kinds of record. A line that names none is a memory.
const (
	kindMemory   = "memory"
	kindLink     = "link"
	kindDecision = "decision"
	kindEdit     = "edit"
	kindFiling   = "filing"
	kindModule   = "module"
	kindChunk    = "chunk"
)

var decoders = map[string]func(*object) memory.Records{
	kindMemory:   decodeMemory,
	kindLink:     decodeLink,
	kindDecision: decodeDecision,
	kindEdit:     decodeEdit,
	kindFiling:   decodeFiling,
	kindModule:   decodeModule,
	kindChunk:    decodeChunk,
}

func decodeEntry(v value) Entry {
	o := v.object()
	if o.isHeader() {
		o.fail("format", "an export's header must come first in its file; import one export at a time")
	}
	kind := cmp.Or(o.spelling("kind"), kindMemory)
	decode := decoders[strings.ToLower(kind)]
	if decode == nil {
		o.fail("kind", "%s is no kind of record that this memweir knows; a memory's own kind belongs in metadata.type", quote(kind))
	}
	if o.err != nil {
		return Entry{Line: v.line, Err: o.err}
	}
	records := decode(o)
	if err := o.finish(); err != nil {
		return Entry{Line: v.line, Err: err}
	}
	return Entry{Line: v.line, Records: records}
}

func decodeLink(o *object) memory.Records {
	link := memory.Link{CreatedAt: o.time("created_at"), Reason: o.text("reason"), RemovedAt: o.time("removed_at")}
	link.From, link.To = o.ends("from", "to")
	link.Type = choice(o, "type", "", memory.LinkTypes...)
	return memory.Records{Links: []memory.Link{link}}
}

func decodeDecision(o *object) memory.Records {
	d := memory.Decision{
		NewRevision: o.revision("new_revision"), OldRevision: o.revision("old_revision"),
		At: o.time("at"), Caller: o.text("caller"), Context: o.boundedText("context", memory.MaxContextChars),
		Cosine:  decodeField[*float64](o, "cosine", "a number"),
		Gates:   nestedList(o, "gates", decodeVerdict),
		Outcome: choice(o, "outcome", "", memory.OutcomeSuperseded, memory.OutcomeFlagged, memory.OutcomeKept),
		Reason:  o.text("reason"),
	}
	if d.Forced = o.flag("forced"); o.has("proposed") {
		d.Proposed = choice(o, "proposed", "", memory.OutcomeSuperseded, memory.OutcomeFlagged, memory.OutcomeKept)
	}
	d.New, d.Old = o.ends("new", "old")
	if d.At.IsZero() {
		o.fail("at", "is missing")
	}
	if d.Cosine != nil && math.Abs(*d.Cosine) > 1 {
		o.fail("cosine", "must be from -1 to 1")
	}
	return memory.Records{Decisions: []memory.Decision{d}}
}

func decodeEdit(o *object) memory.Records {
	o.require("id", "revision", "at")
	var access *memory.Access
	if raw := o.take("access"); raw != nil {
		access = new(nested(o, "access", raw, decodeAccess))
	}
	return memory.Records{Edits: []memory.Edit{{
		ID: o.id("id"), Revision: o.revision("revision"), At: o.time("at"), By: o.text("by"), Tags: o.list("tags"), Metadata: o.metadata(),
		Access: access, ExpiresAt: o.time("expires_at"), NewExpiresAt: o.time("new_expires_at"),
	}}}
}

func decodeVerdict(o *object) memory.GateVerdict {
	o.require("gate", "verdict")
	confidence := decodeField[float64](o, "confidence", "a number")
	if confidence < 0 || confidence > 1 {
		o.fail("confidence", "must be from 0 to 1")
	}
	return memory.GateVerdict{Gate: o.text("gate"), Verdict: o.text("verdict"), Reason: o.text("reason"), Confidence: confidence,
		Module: o.text("module"), SHA256: o.text("sha256"), Shadow: o.flag("shadow"), MayApprove: o.flag("may_approve"),
		Log: o.text("log"), Microseconds: o.integer("microseconds", 0, math.MaxInt64)}
}

func (o *object) revision(field string) int { return int(o.integer(field, 0, math.MaxInt32)) }
