package service

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
)

// recheckBatch memories share a commit. It is small, since a command gives the work only a few seconds.
const recheckBatch = 10

// Recheck judges again the facts that were absorbed without their vectors or before the judge's
// model had arrived, if both are there now, until none is left or ctx ends.
func (s *Service) Recheck(ctx context.Context, caller memory.Caller, storeName string) (absorb.Reviewed, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return absorb.Reviewed{}, err
	}
	if st.source.Cached() == nil {
		if _, err := s.snapshot(ctx, st); err != nil {
			return absorb.Reviewed{}, err
		}
	}
	return s.recheck(ctx, st)
}

// recheck goes by the snapshot in RAM, so that it costs no request while there is nothing to do.
func (s *Service) recheck(ctx context.Context, st *openStore) (total absorb.Reviewed, err error) {
	snapshot := st.source.Cached()
	if snapshot == nil || s.judges.none() || st.store.ReadOnly() || len(snapshot.Rechecks()) == 0 {
		return total, nil
	}
	if learned := s.judges.Learned; learned != nil && learned.Await(ctx) != nil {
		return total, ctx.Err() // whoever fetches the model reports why it is not there
	}
	for batch := range slices.Chunk(snapshot.Rechecks(), recheckBatch) {
		reviewed, err := s.commitReview(ctx, st, memory.Caller{Label: "memweir"}, absorb.Review{IDs: batch, Supersede: true, Recheck: true}, nil)
		if err != nil {
			return total, err
		}
		total.Add(reviewed)
	}
	return total, nil
}
