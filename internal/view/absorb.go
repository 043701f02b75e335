package view

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/internal/service"
)

// Absorbed says what became of each fact. The ids of a dry run are those that would have been given.
type Absorbed struct {
	DryRun     bool           `json:"dry_run"`
	Created    int            `json:"created"`
	Superseded int            `json:"superseded"`
	Skipped    int            `json:"skipped"`
	Linked     int            `json:"linked"`
	MemoryIDs  []int64        `json:"memory_ids"`
	Decisions  []FactDecision `json:"decisions"`
	TookMS     int64          `json:"took_ms"`
	// Profile is for the transport to set, if it was asked for.
	Profile []service.Phase `json:"profile,omitzero"`
}

// A FactDecision is what became of one fact.
type FactDecision struct {
	Fact   string        `json:"fact"` // as it was given, less its secrets
	Action absorb.Action `json:"action"`
	Reason string        `json:"reason"`
	// MemoryID holds the fact: the new memory, or the one that it duplicates.
	MemoryID   *int64         `json:"memory_id"`
	Project    *string        `json:"project"`
	Supersedes []int64        `json:"supersedes"`
	RelatedTo  int64          `json:"related_to,omitempty"`
	Redacted   []string       `json:"redacted"`
	Conflicts  []FactConflict `json:"conflicts"`
	// Near are the memories that stay beside it, though the judge could not rule them out. Resolve settles them.
	Near []Side `json:"near,omitempty"`
	// SupersededBy is the later fact behind which it went into history.
	SupersededBy int64 `json:"superseded_by,omitempty"`
	// WordingID is where a skipped restatement is in history.
	WordingID int64 `json:"wording_id,omitempty"`
	// Provisional says that the judge's model has yet to read it.
	Provisional bool `json:"provisional,omitempty"`
	// Lifetime is set if the fact changed when its duplicate expires.
	Lifetime *memory.LifetimeChange `json:"lifetime,omitempty"`
	Warnings []string               `json:"warnings,omitempty"`
}

// A FactConflict is a conflict that a fact raised.
type FactConflict struct {
	New Side `json:"new"`
	Old Side `json:"old"`
}

// A Side is one memory of a conflict, or a near one. Its text is "" if the caller can no longer read it.
type Side struct {
	ID      int64  `json:"id"`
	Content string `json:"content"`
}

// Texts returns a memory's text, or "".
type Texts func(id int64) string

// TextsIn reads texts with the caller's rights. A failure gives "", since it must not hide a write that has landed.
func TextsIn(ctx context.Context, svc *service.Service, caller memory.Caller, store string) Texts {
	return func(id int64) string {
		found, err := svc.Get(ctx, caller, store, id)
		if err != nil {
			return ""
		}
		return found.Memory.Content
	}
}

// NewAbsorbed pairs the request's facts with their outcomes. It asks for texts only where there is a conflict or a near memory.
func NewAbsorbed(request service.AbsorbRequest, result service.AbsorbResult, texts Texts) Absorbed {
	if request.DryRun {
		texts = withRehearsed(request.Facts, result.Outcomes, texts)
	}
	decisions := make([]FactDecision, len(result.Outcomes))
	for i, outcome := range result.Outcomes {
		decisions[i] = NewFactDecision(request.Facts[i], outcome, texts)
	}
	return Absorbed{
		DryRun: request.DryRun, Created: result.Count(absorb.Created), Superseded: result.Count(absorb.Superseded),
		Skipped: result.Count(absorb.Skipped), Linked: result.Count(absorb.Linked),
		MemoryIDs: result.MemoryIDs(), Decisions: decisions, TookMS: result.Took.Milliseconds(),
	}
}

// withRehearsed adds the memories that a dry run would have stored.
func withRehearsed(facts []string, outcomes []absorb.Outcome, stored Texts) Texts {
	return func(id int64) string {
		if i := slices.IndexFunc(outcomes, func(o absorb.Outcome) bool { return o.Stored && o.MemoryID == id }); i >= 0 {
			return WithoutSecrets(facts[i])
		}
		return stored(id)
	}
}

// NewFactDecision is the view of one outcome.
func NewFactDecision(fact string, o absorb.Outcome, texts Texts) FactDecision {
	return FactDecision{
		Fact: WithoutSecrets(fact), Action: o.Action, Reason: o.Reason, MemoryID: orNull(o.MemoryID), Project: orNull(o.Project),
		Supersedes: orEmpty(o.Supersedes), RelatedTo: o.RelatedTo, Redacted: orEmpty(o.Redacted), Lifetime: o.Lifetime, Warnings: o.Warnings,
		SupersededBy: o.SupersededBy, WordingID: o.WordingID, Provisional: o.Provisional,
		Near: each(o.Near, func(id int64) Side { return Side{id, texts(id)} }),
		Conflicts: each(o.Conflicts, func(old int64) FactConflict {
			return FactConflict{Side{o.MemoryID, texts(o.MemoryID)}, Side{old, texts(old)}}
		}),
	}
}

// WithoutSecrets is a fact as a reply may echo it.
func WithoutSecrets(text string) string {
	text, _ = secrets.Redact(text)
	return text
}
