package service

import (
	"context"
	"errors"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// errVersionsFirst refuses a move whose earlier versions do not fit its commit.
var errVersionsFirst = errors.New("the earlier versions must move first")

// planMove moves the memory, and then patches it where it has arrived.
func (u *update) planMove(snapshot *corpus.Snapshot, now time.Time) (records memory.Records, receipt changeReceipt, err error) {
	mv, f, done, err := u.move(snapshot)
	if err != nil {
		return records, receipt, err
	}
	receipt = changeReceipt{ID: u.ID, Unchanged: true}
	moved := len(mv.records.Memories)
	if u.patches() {
		patch := *u
		if u.Tags != nil { // They may have been read before the move.
			patch.Tags = new(memory.Labels{Tags: *u.Tags}.Refiled(f.head.Project, *u.Project).Tags)
		}
		if records, receipt, err = patch.planPatch(snapshot.With(mv.records), now); err != nil {
			return records, receipt, err
		}
		mv.records.Add(records)
		u.warnings, u.redactor = patch.warnings, patch.redactor
	}
	if !done {
		return records, receipt, errVersionsFirst
	}
	if moved > 0 {
		receipt.Unchanged, receipt.Moved = false, &api.Moved{From: api.NullString(f.head.Project), Memories: moved}
		receipt.Warnings = mv.arrivals().of(receipt.ID, f.head.Project).warnings(f)
	}
	return mv.records, receipt, nil
}

// move plans as much of the move as one commit holds.
func (u *update) move(snapshot *corpus.Snapshot) (mv *mover, f family, done bool, _ error) {
	m, err := findEditable(u.call, snapshot, u.ID)
	mv = newMover(u.call, snapshot, memory.MovedByUpdate)
	switch {
	case err != nil:
		return nil, f, false, err
	case m.Project == *u.Project:
		return mv, family{head: m}, true, nil
	case m.IsFragment():
		return nil, f, false, mv.wholeOnly(m)
	}
	f = mv.of(m)
	done, err = mv.take(f, *u.Project)
	return mv, f, done, err
}

// sendVersionsAhead moves earlier versions, commit by commit, until the rest of the move fits one.
func (u *update) sendVersionsAhead(ctx context.Context) (err error) {
	for done := false; !done && err == nil; {
		done, err = commit.Internal(ctx, u.call.Queue, func(snapshot *corpus.Snapshot) (store.Change, bool, error) {
			mv, _, done, err := u.move(snapshot)
			if done || err != nil {
				return store.Change{}, done, err
			}
			return store.Change{Records: mv.records}, false, nil
		})
	}
	return err
}

// projectWarning says that a patch of metadata.project moves nothing. Programs rely on storing any value there.
func projectWarning(patch memory.Metadata, m *memory.Memory) []string {
	if project := patch.Text("project"); project == "" || project == m.Project {
		return nil
	}
	return []string{"metadata.project is plain metadata in an update, and the memory has not moved there; " +
		"the field project moves it, as does `memweir update ID --project NAME`"}
}
