package service

import (
	"context"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const expiriesPerCommit = 500

// recordExpiries writes to the store what the snapshot already shows: the memories whose time is up.
func (s *Service) recordExpiries(ctx context.Context, st *openStore) error {
	if !st.source.HasExpiries() {
		return nil
	}
	ids, err := commitInternal(ctx, st, func(snapshot *corpus.Snapshot) (change store.Change, ids []int64, _ error) {
		for m := range snapshot.Lapsed() {
			if len(ids) == expiriesPerCommit {
				break
			}
			change.States, ids = append(change.States, memory.StateChange{ID: m.ID, Retirements: m.Retirements}), append(ids, m.ID)
		}
		return change, ids, nil
	})
	if len(ids) > 0 {
		st.observer.Expired(len(ids))
		s.log.Info("memories expired", "store", st.name, "count", len(ids), "ids", ids)
	}
	return err
}
