package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/view"
)

// absorbed adds memora's fields to the shared view.
type absorbed struct {
	view.Absorbed
	Decisions    []decision `json:"decisions"`
	Contradicted int        `json:"contradicted"`
	// SettleNear says what to do about the decisions' near memories, if there are any.
	SettleNear string `json:"settle_near,omitempty"`
}

const settleNear = `If a fact makes one of its near memories untrue or needless, call memory_resolve with the fact's memory_id, ` +
	`that one's id as other_id, and keep "new". Otherwise do nothing.`

type decision struct {
	view.FactDecision
	// TargetID is the memory that the fact replaced, contradicts, is linked to or repeats.
	TargetID  int64      `json:"target_id,omitempty"`
	Conflicts []conflict `json:"conflicts"`
}

func (c call) absorb(ctx context.Context) (any, error) {
	if confidence := valueOr(c.arguments, "confidence", 1.0); confidence < 0 || confidence > 1 {
		return nil, memory.Invalid("confidence", "must be from 0 to 1")
	}
	request, err := c.filing(c.pick("confidence"))
	if err != nil {
		return nil, err
	}
	request.Facts, request.Context, request.DryRun = c.list("facts"), c.text("context"), c.flag("dry_run")
	result, err := c.service.Absorb(ctx, c.Caller, c.Store, request)
	if err != nil {
		return nil, err
	}
	answer := absorbed{Absorbed: view.NewAbsorbed(request, result, view.TextsIn(ctx, c.service, c.Caller, c.Store))}
	for i, d := range answer.Absorbed.Decisions {
		answer.Decisions = append(answer.Decisions, decision{d, targetOf(result.Outcomes[i]), raised(d, request.DryRun)})
		answer.Contradicted += min(len(d.Conflicts), 1)
		if len(d.Near) > 0 && !request.DryRun {
			answer.SettleNear = settleNear
		}
	}
	return answer, nil
}

func targetOf(outcome absorb.Outcome) int64 {
	if targets := slices.Concat(outcome.Supersedes, outcome.Conflicts); len(targets) > 0 {
		return targets[0]
	}
	if outcome.Action == absorb.Skipped {
		return outcome.MemoryID
	}
	return cmp.Or(outcome.SupersededBy, outcome.RelatedTo)
}

func raised(d view.FactDecision, dryRun bool) []conflict {
	conflicts := make([]conflict, len(d.Conflicts))
	for i, c := range d.Conflicts {
		conflicts[i] = newConflict(c.New, c.Old, "")
		if dryRun {
			conflicts[i].Settle = "Nothing is stored yet. After a real absorb, memory_resolve settles it."
		}
	}
	return conflicts
}
