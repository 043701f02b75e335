package service

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A SweepRequest says how old a thing must be to be removed. A nil age is the usual one.
type SweepRequest struct {
	// ImportAge applies to imports that are unpublished and have no live lease.
	ImportAge *time.Duration
	// UndoWindow applies to the generations that replaces displaced.
	UndoWindow *time.Duration
}

// Sweep removes the rows of dead imports, and the replaced generations that are past their undo window.
func (s *Service) Sweep(ctx context.Context, caller memory.Caller, storeName string, request SweepRequest) (store.Swept, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return store.Swept{}, err
	}
	importAge, undoWindow := store.StaleImportAge, store.UndoWindow
	if request.ImportAge != nil {
		importAge = *request.ImportAge
	}
	if request.UndoWindow != nil {
		undoWindow = *request.UndoWindow
	}
	switch {
	case importAge < 0 || undoWindow < 0:
		return store.Swept{}, memory.Invalid("older_than", "must not be negative")
	case st.store.ReadOnly():
		return store.Swept{}, ErrReadOnly
	}
	swept, err := st.store.Sweep(ctx, importAge, undoWindow)
	return swept, writeFailure(st, err)
}

// Check returns each way in which a store breaks its invariants. It only reads.
func (s *Service) Check(ctx context.Context, caller memory.Caller, storeName string) ([]string, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return nil, err
	}
	problems, err := st.store.Check(ctx)
	if err != nil {
		return nil, unavailable(ctx, st, err)
	}
	return problems, nil
}
