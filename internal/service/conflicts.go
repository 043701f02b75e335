package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A ConflictList is one page of open conflicts, the last raised first, and the number on all pages.
type ConflictList struct {
	Conflicts []corpus.Conflict
	Total     int
}

// Conflicts lists the open conflicts of which the caller may read both sides, and one passes the filter.
func (s *Service) Conflicts(ctx context.Context, caller memory.Caller, storeName string, request ListRequest) (ConflictList, error) {
	return read(ctx, s, caller, storeName, request.check, func(_ *openStore, snapshot *corpus.Snapshot) (ConflictList, error) {
		accept, err := request.resolve(snapshot, caller)
		if err != nil {
			return ConflictList{}, err
		}
		var all []corpus.Conflict
		for c := range snapshot.Conflicts() {
			if caller.MayRead(c.New) && caller.MayRead(c.Old) && (accept(c.New) || accept(c.Old)) {
				all = append(all, c)
			}
		}
		slices.SortFunc(all, func(a, b corpus.Conflict) int {
			return cmp.Or(b.Link.CreatedAt.Compare(a.Link.CreatedAt), memory.NewestFirst(a.New, b.New), memory.NewestFirst(a.Old, b.Old))
		})
		return ConflictList{Conflicts: pageOf(all, request), Total: len(all)}, nil
	})
}

func readableConflicts(snapshot *corpus.Snapshot, caller memory.Caller, id int64) []corpus.Conflict {
	return slices.DeleteFunc(snapshot.ConflictsOf(id), func(c corpus.Conflict) bool { return !caller.MayRead(c.Other(id)) })
}

func conflictsByID(snapshot *corpus.Snapshot, caller memory.Caller, memories []*memory.Memory) map[int64][]corpus.Conflict {
	byID := map[int64][]corpus.Conflict{}
	for _, m := range memories {
		if conflicts := readableConflicts(snapshot, caller, m.ID); len(conflicts) > 0 {
			byID[m.ID] = conflicts
		}
	}
	return byID
}

// Keep says which side of a conflict stays live.
type Keep string

// The ways to settle a conflict.
const (
	KeepNew  Keep = "new"
	KeepOld  Keep = "old"
	KeepBoth Keep = "both" // and never raise the pair again
)

// A ResolveRequest settles the conflict between two memories, given in either order.
type ResolveRequest struct {
	Key string `json:"-"`
	ID  int64  `json:"id"`
	// OtherID may be 0 if ID has only one open conflict.
	OtherID int64 `json:"other_id,omitempty"`
	Keep    Keep  `json:"keep"`
	// Force lets an admin overrule a module.
	Force bool `json:"force,omitempty"`
}

// Resolve settles a conflict, or a pair that an absorb showed as near. The side that is kept supersedes the other through the
// gates, and that other is returned; with KeepBoth, the older is.
func (s *Service) Resolve(ctx context.Context, caller memory.Caller, storeName string, request ResolveRequest) (Changed, error) {
	return s.change(ctx, caller, storeName, change{
		operation: "resolve", key: request.Key, request: request,
		prepare: func(*openStore) error {
			if !slices.Contains([]Keep{KeepNew, KeepOld, KeepBoth}, request.Keep) {
				return memory.Invalid("keep", "must be new, old or both")
			}
			return checkForce(caller, request.Force)
		},
		plan: func(st *openStore, snapshot *corpus.Snapshot, _ time.Time) (memory.Records, changed, error) {
			conflict, err := findConflict(snapshot, caller, request.ID, request.OtherID)
			if err != nil {
				return memory.Records{}, changed{}, err
			}
			return settlement(snapshot, s.callOn(st, snapshot, absorb.Call{Caller: caller, Force: request.Force}), conflict, request.Keep)
		},
	})
}

func findConflict(snapshot *corpus.Snapshot, caller memory.Caller, id, otherID int64) (corpus.Conflict, error) {
	if _, err := find(snapshot, caller, id); err != nil {
		return corpus.Conflict{}, err
	}
	var found corpus.Conflict
	var others []int64
	for _, c := range readableConflicts(snapshot, caller, id) {
		if other := c.Other(id).ID; (otherID == 0 || other == otherID) && !slices.Contains(others, other) {
			found, others = c, append(others, other)
		}
	}
	switch {
	case len(others) > 1:
		return found, memory.Invalid("other_id", "memory %d is in conflict with %s; name the other memory too", id,
			strings.ReplaceAll(strings.Trim(fmt.Sprint(others), "[]"), " ", ", "))
	case len(others) == 1:
		return found, nil
	case otherID != 0:
		if near, open := snapshot.Near(id, otherID); open && readable(snapshot, caller, otherID) {
			return near, nil
		}
		return found, fmt.Errorf("an open conflict between memories %d and %d: %w", id, otherID, ErrNotFound)
	}
	return found, fmt.Errorf("an open conflict of memory %d: %w", id, ErrNotFound)
}

func settlement(snapshot *corpus.Snapshot, call absorb.Call, c corpus.Conflict, keep Keep) (memory.Records, changed, error) {
	winner, loser := c.New, c.Old
	if keep == KeepOld || keep == KeepBoth && !call.Caller.MayWrite(loser) {
		winner, loser = loser, winner
	}
	if _, err := findWritable(snapshot, call.Caller, loser.ID); err != nil {
		return memory.Records{}, changed{}, err
	}
	if keep == KeepBoth {
		return absorb.KeepBoth(snapshot, c, call.Now), changed{ID: c.Old.ID}, nil
	}
	records, decision := absorb.Prefer(snapshot, call, winner, loser)
	return records, changed{ID: loser.ID}, mustSupersede(decision)
}
