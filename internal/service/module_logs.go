package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A ModuleCall is one recorded call of a module.
type ModuleCall struct {
	At   time.Time `json:"at"`
	Hook string    `json:"hook"`
	// New is the memory that it was about, and Old the one that a gate weighed it against.
	New int64 `json:"new"`
	Old int64 `json:"old,omitempty"`
	memory.GateVerdict
}

// ModuleLogs returns the last recorded calls of the named module, or of all if name is "", oldest first.
func (s *Service) ModuleLogs(ctx context.Context, caller memory.Caller, storeName, name string, limit int) ([]ModuleCall, error) {
	if err := s.Authorize(caller, storeName, memory.RoleAdmin); err != nil {
		return nil, err
	}
	check := func(*openStore) error { return checkLimit(limit) }
	return read(ctx, s, caller, storeName, check, func(st *openStore, snapshot *corpus.Snapshot) ([]ModuleCall, error) {
		if _, found := snapshot.Module(name); !found && name != "" {
			return nil, fmt.Errorf("module %.64q: %w", name, ErrNotFound)
		}
		records, err := st.store.Consultations(ctx, snapshot.Head(), name, limit)
		if err != nil {
			return nil, unavailable(ctx, st, err)
		}
		calls := slices.DeleteFunc(moduleCalls(records), func(c ModuleCall) bool { return c.Module == "" || name != "" && c.Module != name })
		slices.SortStableFunc(calls, func(a, b ModuleCall) int { return a.At.Compare(b.At) })
		return calls[max(0, len(calls)-limit):], nil
	})
}

func moduleCalls(records memory.Records) []ModuleCall {
	calls := []ModuleCall{}
	for _, f := range records.Filings {
		for _, verdict := range f.Rules {
			calls = append(calls, ModuleCall{At: f.At, Hook: memory.HookProject, New: f.ID, GateVerdict: verdict})
		}
	}
	for _, d := range records.Decisions {
		for _, verdict := range d.Gates {
			calls = append(calls, ModuleCall{At: d.At, Hook: memory.HookGate, New: d.New, Old: d.Old, GateVerdict: verdict})
		}
	}
	return calls
}
