package service

import (
	"context"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/store"
)

const (
	upkeepInterval = time.Second
	upkeepBackoff  = 30 * time.Second
	sweepInterval  = time.Hour
)

// Maintain does a server's upkeep until ctx ends. It loads each store once, sweeps it
// at the start and hourly, records expiries, fills in the vectors that its snapshot in RAM lacks,
// and judges the facts that waited for those or for the judge's model.
// Between sweeps an idle store costs no request.
func (s *Service) Maintain(ctx context.Context) {
	ctx = fair.WithCaller(ctx, "upkeep")
	var chores sync.WaitGroup
	defer chores.Wait()
	for _, st := range s.stores {
		chores.Go(func() {
			_, _ = st.source.Snapshot(ctx) // health reports a store that cannot be read
			if !st.store.ReadOnly() {
				chores.Go(func() { repeat(ctx, func() time.Duration { return s.sweepChore(ctx, st) }) })
				repeat(ctx, func() time.Duration { return s.fillChore(ctx, st) })
			}
		})
	}
}

// repeat runs a chore, which returns the time until its next run.
func repeat(ctx context.Context, chore func() time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(chore()):
		}
	}
}

func (s *Service) sweepChore(ctx context.Context, st *openStore) time.Duration {
	swept, err := st.store.Sweep(ctx, store.StaleImportAge, store.UndoWindow)
	if swept != (store.Swept{}) {
		s.log.Info("swept", "store", st.name, "imports", swept.Imports, "generations", swept.Generations, "rows", swept.Rows)
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn("could not sweep", "store", st.name, "error", err)
	}
	return sweepInterval
}

func (s *Service) fillChore(ctx context.Context, st *openStore) time.Duration {
	if err := s.recordExpiries(ctx, st); err != nil && ctx.Err() == nil {
		s.log.Warn("could not record expiries", "store", st.name, "error", err)
		return upkeepBackoff
	}
	filled, err := s.fillVectors(ctx, st, st.source.Cached())
	if filled > 0 {
		s.log.Info("filled in vectors", "store", st.name, "memories", filled)
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn("could not fill in vectors", "store", st.name, "error", err)
		return upkeepBackoff
	}
	reviewed, err := s.recheck(ctx, st)
	if reviewed != (absorb.Reviewed{}) {
		s.log.Info("judged facts again", "store", st.name, "superseded", reviewed.Superseded, "flagged", reviewed.Flagged)
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn("could not judge facts again", "store", st.name, "error", err)
		return upkeepBackoff
	}
	return upkeepInterval
}
