package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/wasm"
)

// A Replay says what a candidate would have made of the recorded decisions.
type Replay struct {
	// Replayed counts the decisions that reached the modules, and Failed the candidate's failures on them.
	Replayed int              `json:"replayed"`
	Failed   int              `json:"failed"`
	Changes  []ReplayedChange `json:"changes"`
}

// A ReplayedChange is a decision that the candidate would have changed.
type ReplayedChange struct {
	At         time.Time      `json:"at"`
	New        int64          `json:"new"`
	Old        int64          `json:"old"`
	NewContent string         `json:"new_content"`
	OldContent string         `json:"old_content"`
	Was        memory.Outcome `json:"was"`
	WouldBe    memory.Outcome `json:"would_be"`
	Reason     string         `json:"reason"`
}

// ReplayModule runs a candidate's gate on the input of each recorded decision, in
// the place of the module of its name and beside the recorded verdicts of the others that still run. It writes nothing.
func (s *Service) ReplayModule(ctx context.Context, caller memory.Caller, storeName string, c Candidate) (Replay, error) {
	if err := s.Authorize(caller, storeName, memory.RoleAdmin); err != nil {
		return Replay{}, err
	}
	return read(ctx, s, caller, storeName, nil, func(st *openStore, snapshot *corpus.Snapshot) (Replay, error) {
		c.Shadow = false
		deployment, err := s.try(ctx, snapshot, caller, c)
		if err != nil {
			return Replay{}, err
		}
		if !slices.Contains(deployment.Hooks, memory.HookGate) {
			return Replay{}, memory.Invalid("module", "it has no supersede gate, and only gates can be replayed")
		}
		_, records, err := st.store.Dump(ctx, false)
		if err != nil {
			return Replay{}, unavailable(ctx, st, err)
		}
		module := memory.Module{Name: c.Name}.With(deployment)
		code := wasm.Module{SHA256: deployment.SHA256, Code: func(context.Context) ([]byte, error) { return c.Code, nil }}
		return replayAll(ctx, snapshot, records, c.Name, func(d memory.Decision, newer, older *memory.Memory) memory.GateVerdict {
			return s.policy(st, snapshot).gate(module, code, d, newer, older)
		})
	})
}

func replayAll(ctx context.Context, snapshot *corpus.Snapshot, records memory.Records, name string,
	gate func(memory.Decision, *memory.Memory, *memory.Memory) memory.GateVerdict,
) (Replay, error) {
	result, asItWas := Replay{Changes: []ReplayedChange{}}, records.Revisions()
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
			result.Changes = append(result.Changes, ReplayedChange{At: d.At, New: d.New, Old: d.Old,
				NewContent: newer.Content, OldContent: older.Content, Was: was, WouldBe: would, Reason: reason})
		}
	}
	return result, nil
}
