package service

import (
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// An absorbReceipt is what the store keeps of an absorb. The reasons are apart: they may quote a memory, so a purge removes them.
type absorbReceipt struct {
	Outcomes []absorb.Outcome `json:"outcomes"`
	// Took is the time until the commit was planned, as the receipt is part of that commit.
	Took  time.Duration `json:"took"`
	Prose struct {
		About   []int64  `json:"about"`
		Reasons []string `json:"reasons"`
		// Warnings are an extraction's, which may quote its turns.
		Warnings []string `json:"warnings,omitempty"`
	} `json:"prose"`
}

func newAbsorbReceipt(outcomes []absorb.Outcome, records memory.Records, took time.Duration) absorbReceipt {
	r := absorbReceipt{Outcomes: outcomes, Took: took}
	records.EachID(func(id *int64) { r.Prose.About = append(r.Prose.About, *id) })
	for i, outcome := range r.Outcomes {
		r.Prose.About, r.Prose.Reasons = append(r.Prose.About, outcome.MemoryID), append(r.Prose.Reasons, outcome.Reason)
		r.Outcomes[i].Reason = ""
	}
	slices.Sort(r.Prose.About)
	r.Prose.About = slices.Compact(r.Prose.About)
	return r
}

func (a *absorption) reply(ctx context.Context, receipt absorbReceipt) api.Absorbed {
	for i, reason := range receipt.Prose.Reasons {
		receipt.Outcomes[i].Reason = reason
	}
	side := func(id int64) api.Side { return api.Side{ID: id, Content: a.textOf(ctx, id, receipt.Outcomes)} }
	reply := api.Absorbed{DryRun: a.request.DryRun, MemoryIDs: []int64{}, TookMS: int(receipt.Took.Milliseconds())}
	counts := map[api.Action]*int{
		api.ActionCreated: &reply.Created, api.ActionSuperseded: &reply.Superseded, api.ActionSkipped: &reply.Skipped, api.ActionLinked: &reply.Linked,
	}
	for i, outcome := range receipt.Outcomes {
		*counts[outcome.Action]++
		if outcome.Stored {
			reply.MemoryIDs = append(reply.MemoryIDs, outcome.MemoryID)
		}
		reply.Decisions = append(reply.Decisions, showOutcome(a.facts[i], outcome, side))
	}
	if a.request.Profile {
		reply.Profile = api.OrEmpty(a.profile.phases)
	}
	return reply
}

// textOf returns a memory's text, or "": a failure to read it must not hide a write that has landed.
func (a *absorption) textOf(ctx context.Context, id int64, outcomes []absorb.Outcome) string {
	if i := slices.IndexFunc(outcomes, func(o absorb.Outcome) bool { return o.Stored && o.MemoryID == id }); i >= 0 && a.request.DryRun {
		return a.facts[i]
	}
	if snapshot, err := a.OwnSnapshot(ctx); err == nil && a.Sees(snapshot, id) {
		return snapshot.Get(id).Content
	}
	return ""
}

func showOutcome(fact string, o absorb.Outcome, side func(id int64) api.Side) api.FactDecision {
	return api.FactDecision{
		Fact: fact, Action: o.Action, Reason: o.Reason, MemoryID: api.NullID(o.MemoryID), Stored: o.Stored, Project: api.NullString(o.Project),
		Supersedes: api.OrEmpty(o.Supersedes), RelatedTo: o.RelatedTo, Redacted: api.OrEmpty(o.Redacted), Lifetime: o.Lifetime, Warnings: o.Warnings,
		SupersededBy: o.SupersededBy, WordingID: o.WordingID, Similar: o.Similar, Provisional: o.Provisional, Near: api.Each(o.Near, side),
		Conflicts: api.Each(o.Conflicts, func(old int64) api.FactConflict { return api.FactConflict{New: side(o.MemoryID), Old: side(old)} }),
	}
}
