package service

import (
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var refileHandlers = []host.Handler{
	host.HandleRead(api.PreviewRefile, previewRefile),
	host.Handle(api.ApplyRefile, applyRefile),
	host.Handle(api.RenameProject, renameProject),
}

// A bulkMove is one commit of a re-filing or a rename. Its operation and request are what its receipt hashes.
type bulkMove[Reply any] struct {
	operation, key string
	request        any
	cause          memory.MoveCause
	dryRun         bool
	// undone, if it is an undo, returns the memories whose last moves the plan needs.
	undone func(families) []*memory.Memory
	plan   func(*mover) Reply
}

func (b bulkMove[Reply]) run(ctx context.Context, c host.Call) (reply Reply, err error) {
	var w *commit.Write
	var end func()
	if b.dryRun {
		end, err = c.AdmitRead()
	} else {
		w, end, err = c.BeginWrite(b.key, b.operation, b.request)
	}
	if err != nil {
		return reply, err
	}
	defer end()
	lastMoves, err := b.lastMoves(ctx, c)
	if err != nil {
		return reply, err
	}
	plan := func(snapshot *corpus.Snapshot) (store.Change, Reply, error) {
		mv := newMover(c, snapshot, b.cause)
		mv.dryRun, mv.lastMoves = b.dryRun, lastMoves
		reply := b.plan(mv)
		return store.Change{Records: mv.records}, reply, nil
	}
	if !b.dryRun {
		return commit.Do(ctx, w, plan)
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return reply, err
	}
	_, reply, err = plan(snapshot)
	return reply, err
}

// lastMoves reads ahead of the plan, as no snapshot holds edits.
func (b bulkMove[Reply]) lastMoves(ctx context.Context, c host.Call) (map[int64]memory.Edit, error) {
	if b.cause != memory.MovedByUndo {
		return nil, nil
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	ids := api.Each(b.undone(families{call: c, snapshot: snapshot}), func(m *memory.Memory) int64 { return m.ID })
	edits, err := c.DB.Edits(ctx, snapshot.Head(), ids)
	return memory.LastMoves(edits), c.Unavailable(ctx, err)
}

func causeOf(usual memory.MoveCause, undo bool) memory.MoveCause {
	if undo {
		return memory.MovedByUndo
	}
	return usual
}

// applyRefile moves each memory that is still as the preview saw it. One that is refused stops no other.
func applyRefile(ctx context.Context, c host.Call, r api.RefileRequest) (api.Refiled, error) {
	seen := map[int64]bool{}
	for i, move := range r.Moves {
		if seen[move.ID] {
			return api.Refiled{}, memory.Invalid(fmt.Sprintf("moves[%d]", i), "memory %d is given twice", move.ID)
		}
		seen[move.ID] = true
	}
	return bulkMove[api.Refiled]{
		operation: "refile", key: r.Key, request: api.Hashed(r), cause: causeOf(memory.MovedByRefile, r.Undo), dryRun: r.DryRun,
		undone: func(fs families) (all []*memory.Memory) {
			for _, move := range r.Moves {
				if c.Sees(fs.snapshot, move.ID) {
					all = append(all, fs.of(fs.headOf(fs.snapshot.Get(move.ID))).all()...)
				}
			}
			return all
		},
		plan: func(mv *mover) api.Refiled { return planRefile(mv, r) },
	}.run(ctx, c)
}

func planRefile(mv *mover, r api.RefileRequest) api.Refiled {
	results, moved := []api.RefileResult{}, map[int]family{}
	for i, move := range r.Moves {
		head, to, result := mv.examine(move)
		if result.ID = move.ID; result.Outcome == api.RefileApplied && !mv.took(head) {
			f := mv.of(head)
			done, err := mv.take(f, to)
			if err != nil {
				result.Outcome, result.Reason = api.RefileRefused, err.Error()
			} else if !done {
				break
			} else {
				moved[i] = f
			}
		}
		results = append(results, result)
	}
	arrivals := mv.arrivals()
	for i := range results {
		if f, found := moved[i]; found {
			results[i].Warnings = arrivals.of(f.head.ID, f.head.Project).warnings(f)
		}
	}
	return api.Refiled{Results: results, Remaining: len(r.Moves) - len(results)}
}

// examine returns the memory to move and where to, if the outcome is that it is applied.
func (mv *mover) examine(move api.RefileMove) (head *memory.Memory, to string, _ api.RefileResult) {
	skip := func(outcome, reason string) (*memory.Memory, string, api.RefileResult) {
		return nil, "", api.RefileResult{Outcome: outcome, Reason: reason}
	}
	m, undo := mv.snapshot.Get(move.ID), mv.cause == memory.MovedByUndo
	if to = move.To; undo {
		to = move.From
	}
	switch last := mv.lastMoves[move.ID]; {
	case !mv.call.Sees(mv.snapshot, move.ID):
		return skip(api.RefileMissing, "there is no such memory")
	case m.State() == memory.Purged || m.State() != memory.Active && !undo:
		return skip(api.RefileRetired, "it is "+string(m.State()))
	case fingerprint(m).ContentSHA256 != move.ContentSHA256:
		return skip(api.RefileStale, "its text is not the one that the preview saw")
	case m.Project == to:
		return skip(api.RefileAlreadyApplied, "")
	case undo && (last.Move != memory.MovedByRefile || last.Project != move.From || last.NewProject != move.To || m.Project != move.To):
		return skip(api.RefileStale, "its last move is not this one")
	case undo:
		m = mv.headOf(m)
	case m.Project != move.From:
		return skip(api.RefileStale, "it has moved to "+memory.DescribeProject(m.Project)+" since the preview")
	case fingerprint(m).MetadataSHA256 != move.MetadataSHA256:
		return skip(api.RefileStale, "its tags or metadata have changed since the preview")
	case m.IsFragment():
		return skip(api.RefileRefused, mv.wholeOnly(m).Error())
	}
	return m, to, api.RefileResult{Outcome: api.RefileApplied}
}
