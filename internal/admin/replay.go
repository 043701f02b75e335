package admin

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/wasm"
)

// replayModule runs a candidate's gate on the input of each recorded decision, in the place of
// the module of its name and beside the recorded verdicts of the others that still run. It writes nothing.
func replayModule(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, candidate api.Candidate) (api.Replay, error) {
	candidate.Shadow = false
	deployment, err := try(ctx, c, snapshot, candidate)
	if err != nil {
		return api.Replay{}, err
	}
	if !slices.Contains(deployment.Hooks, memory.HookGate) {
		return api.Replay{}, memory.Invalid("module", "it has no supersede gate, and only gates can be replayed")
	}
	_, records, err := c.DB.Dump(ctx, false)
	if err != nil {
		return api.Replay{}, c.Unavailable(ctx, err)
	}
	module := memory.Module{Name: candidate.Name}.With(deployment)
	code := wasm.Module{SHA256: deployment.SHA256, Code: func(context.Context) ([]byte, error) { return candidate.Code, nil }}
	return replayAll(ctx, snapshot, records, candidate.Name, func(d memory.Decision, newer, older *memory.Memory) memory.GateVerdict {
		return c.Policy(snapshot).Gate(module, code, d, newer, older)
	})
}

func replayAll(ctx context.Context, snapshot *corpus.Snapshot, records memory.Records, name string,
	gate func(memory.Decision, *memory.Memory, *memory.Memory) memory.GateVerdict,
) (api.Replay, error) {
	result, asItWas := api.Replay{Changes: []api.ReplayedChange{}}, records.Revisions()
	for _, d := range records.Decisions {
		newer, older := asItWas(d.New, d.NewRevision), asItWas(d.Old, d.OldRevision)
		if err := ctx.Err(); err != nil {
			return result, err
		}
		if newer == nil || older == nil || !absorb.ReachedModules(d) {
			continue
		}
		verdict := gate(d, newer, older)
		if result.Replayed++; verdict.Verdict == absorb.VerdictFailed {
			result.Failed++
		}
		was, _ := absorb.WithModules(d)
		d.Gates = append(slices.DeleteFunc(slices.Clone(d.Gates), func(g memory.GateVerdict) bool {
			module, found := snapshot.Module(g.Module)
			return g.Module == name || g.Module != "" && (!found || module.Removed)
		}), verdict)
		if would, reason := absorb.WithModules(d); would != was {
			if reason == d.Reason {
				reason = fmt.Sprintf("module %s now says %s", name, verdict.Verdict)
			}
			result.Changes = append(result.Changes, api.ReplayedChange{At: d.At, New: d.New, Old: d.Old,
				NewContent: newer.Content, OldContent: older.Content, Was: was, WouldBe: would, Reason: reason})
		}
	}
	return result, nil
}
