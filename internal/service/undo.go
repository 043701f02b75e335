package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// An UndoRequest brings back what the last replace displaced.
type UndoRequest struct {
	Key string `json:"-"`
	// Force goes on despite later writes, or undoes an undo. What it displaces is kept like any replaced generation.
	Force bool `json:"force,omitempty"`
}

// An UndoResult says what came back.
type UndoResult struct {
	// ReplacedAt is when the restored contents had been displaced.
	ReplacedAt time.Time `json:"replaced_at"`
	// Displaced counts the memories that the store showed until now.
	Displaced int `json:"displaced"`
}

// UndoReplace makes the last displaced generation the store's again, in one commit.
func (s *Service) UndoReplace(ctx context.Context, caller memory.Caller, storeName string, request UndoRequest) (UndoResult, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return UndoResult{}, err
	}
	w, err := s.beginWrite(st, caller, request.Key, "undo replace", request)
	if err != nil {
		return UndoResult{}, err
	}
	defer w.end()
	before, err := st.store.Head(ctx)
	if err != nil {
		return UndoResult{}, unavailable(ctx, st, err)
	}
	generations, err := st.store.Generations(ctx)
	if err != nil {
		return UndoResult{}, unavailable(ctx, st, err)
	}
	written, err := st.store.WrittenTo(ctx, before)
	if err != nil {
		return UndoResult{}, unavailable(ctx, st, err)
	}
	return commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, UndoResult, error) {
		if err := checkUndo(generations, before, snapshot.Head(), written, request.Force); err != nil {
			return store.Change{}, UndoResult{}, err
		}
		return store.Change{Undo: &generations[0]}, UndoResult{ReplacedAt: generations[0].DisplacedAt, Displaced: snapshot.Len()}, nil
	})
}

// checkUndo takes the generations and written as read after the head before.
func checkUndo(generations []store.Generation, before, head store.Head, written, force bool) error {
	if len(generations) == 0 || generations[0].Killed {
		return fmt.Errorf("%w: there is no replace to undo, or what it displaced has been swept", ErrConflict)
	}
	switch last := generations[0]; {
	case head.Generation != before.Generation:
		return fmt.Errorf("%w: the store was replaced just now; look at it again before you undo", ErrConflict)
	case force:
	case last.ByUndo:
		return fmt.Errorf("%w: the last replace is already undone; --force brings back what the undo displaced", ErrConflict)
	case written || head.Seq != before.Seq:
		return fmt.Errorf("%w: the store was written to after the replace; --force undoes it anyway, "+
			"and keeps the present contents for 7 days", ErrConflict)
	}
	return nil
}
