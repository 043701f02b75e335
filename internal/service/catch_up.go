package service

import (
	"context"
	"errors"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/admin"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

const (
	expiriesPerCommit = 500
	// recheckBatch memories share a commit. It is small, since a command gives the work only a few seconds.
	recheckBatch = 10
)

// upkeepCaller is who the process's own work runs as.
var upkeepCaller = memory.Caller{Role: memory.RoleAdmin, AllStores: true, Label: "memweir"}

// FillVectors embeds the memories that have no vector, until none is left or ctx
// ends, and returns how many it did. Without a model that fits the store it does nothing.
func (s *Service) FillVectors(ctx context.Context, store string) (int, error) {
	return onLoadedStore(ctx, s, store, fillVectors)
}

// Recheck judges again the facts that were absorbed without their vectors or before the judge's
// model had arrived, if both are there now, until none is left or ctx ends.
func (s *Service) Recheck(ctx context.Context, store string) (api.Reviewed, error) {
	return onLoadedStore(ctx, s, store, recheck)
}

// Reembed changes the store to this process's embedder, as admin.Reembed describes.
func (s *Service) Reembed(ctx context.Context, store string, progress func(done, total int)) (admin.ReembedResult, error) {
	c, err := s.Authorize(upkeepCaller, store, memory.RoleAdmin)
	if err != nil {
		return admin.ReembedResult{}, err
	}
	return admin.Reembed(ctx, c, progress)
}

// CheckModel reports whether this process's embedder made the store's vectors.
func (s *Service) CheckModel(ctx context.Context, store string) error {
	_, err := onLoadedStore(ctx, s, store, func(ctx context.Context, c host.Call) (api.None, error) {
		snapshot, err := c.OwnSnapshot(ctx)
		if err != nil {
			return api.None{}, err
		}
		return api.None{}, c.CheckModel(snapshot, nil)
	})
	return err
}

func onLoadedStore[T any](ctx context.Context, s *Service, store string, work func(context.Context, host.Call) (T, error)) (result T, _ error) {
	c, err := s.Authorize(upkeepCaller, store, memory.RoleAdmin)
	if err != nil {
		return result, err
	}
	if _, err := c.OwnSnapshot(ctx); err != nil {
		return result, err
	}
	result, err = work(ctx, c)
	return result, c.Explain(err)
}

// fillVectors, like all that follows, goes by the snapshot in RAM, so that it costs no request while there is nothing to do.
func fillVectors(ctx context.Context, c host.Call) (filled int, err error) {
	if c.Embedder == nil || c.DB.ReadOnly() {
		return 0, nil
	}
	for snapshot := c.Source.Cached(); snapshot != nil && c.CheckModel(snapshot, nil) == nil; snapshot = c.Source.Cached() {
		var batch host.Batch
		for m := range snapshot.Unscored() {
			if !batch.Add(m) {
				break
			}
		}
		if len(batch.Memories) == 0 {
			break
		}
		count, err := c.StoreVectors(ctx, batch.Memories, c.CheckModel)
		if errors.Is(err, model.ErrUnavailable) {
			break
		}
		if filled += count; err != nil {
			return filled, err
		}
	}
	return filled, nil
}

func recheck(ctx context.Context, c host.Call) (total api.Reviewed, err error) {
	snapshot := c.Source.Cached()
	if snapshot == nil || c.Judges.None() || c.DB.ReadOnly() || len(snapshot.Rechecks()) == 0 {
		return total, nil
	}
	if learned := c.Judges.Learned; learned != nil && learned.Await(ctx) != nil {
		return total, ctx.Err() // whoever fetches the model reports why it is not there
	}
	for batch := range slices.Chunk(snapshot.Rechecks(), recheckBatch) {
		reviewed, err := commitReview(ctx, c, absorb.Review{IDs: batch, Supersede: true, Recheck: true}, nil)
		if err != nil {
			return total, err
		}
		total.Add(reviewed)
	}
	return total, nil
}

// recordExpiries writes to the store what the snapshot already shows: the memories whose time is up.
func recordExpiries(ctx context.Context, c host.Call) error {
	if !c.Source.HasExpiries() {
		return nil
	}
	ids, err := commit.Internal(ctx, c.Queue, func(snapshot *corpus.Snapshot) (change store.Change, ids []int64, _ error) {
		for m := range snapshot.Lapsed() {
			if len(ids) == expiriesPerCommit {
				break
			}
			change.States, ids = append(change.States, memory.StateChange{ID: m.ID, Retirements: m.Retirements}), append(ids, m.ID)
		}
		return change, ids, nil
	})
	if err != nil || len(ids) == 0 {
		return err
	}
	c.Events.Expired(len(ids), len(ids) > c.ExpiryAlert)
	c.Log.Info("memories expired", "store", c.Name, "count", len(ids), "ids", ids)
	if len(ids) > c.ExpiryAlert {
		alertOfExpiries(ctx, c, len(ids))
	}
	return nil
}

func alertOfExpiries(ctx context.Context, c host.Call, count int) {
	c.Log.Warn("many memories expired at once; `memweir restore` brings one back", "store", c.Name, "count", count, "threshold", c.ExpiryAlert)
	if c.OnExpiryAlert == nil {
		return
	}
	if err := c.OnExpiryAlert(ctx, c.Name, count); err != nil && ctx.Err() == nil {
		c.Log.Warn("could not call the expiry webhook", "store", c.Name, "error", err)
	}
}
