package service

import (
	"context"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/audit"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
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
	for _, name := range s.StoresOf(upkeepCaller) {
		c, _ := s.Authorize(upkeepCaller, name, memory.RoleAdmin) // it may use every store
		chores.Go(func() {
			_, _ = c.Snapshot(ctx) // health reports a store that cannot be read
			if !c.DB.ReadOnly() {
				chores.Go(func() { repeat(ctx, func() time.Duration { return sweepChore(ctx, c) }) })
				repeat(ctx, func() time.Duration { return catchUpChore(ctx, c) })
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

func sweepChore(ctx context.Context, c host.Call) time.Duration {
	swept, err := c.DB.Sweep(ctx, store.StaleImportAge, store.UndoWindow)
	if err == nil {
		err = audit.OfStore(c.DB).Sweep(ctx)
	}
	c.RemoveOverdue(ctx)
	if c.Source.Cached() != nil {
		_ = c.Source.PrepareFile(ctx) // so that an idle worker drops what another has purged; health reports a failure
	}
	if swept != (store.Swept{}) {
		c.Log.Info("swept", "store", c.Name, "imports", swept.Imports, "generations", swept.Generations, "rows", swept.Rows)
	}
	if err != nil && ctx.Err() == nil {
		c.Log.Warn("could not sweep", "store", c.Name, "error", err)
	}
	return sweepInterval
}

func catchUpChore(ctx context.Context, c host.Call) time.Duration {
	if err := recordExpiries(ctx, c); err != nil && ctx.Err() == nil {
		c.Log.Warn("could not record expiries", "store", c.Name, "error", err)
		return upkeepBackoff
	}
	filled, err := fillVectors(ctx, c)
	if filled > 0 {
		c.Log.Info("filled in vectors", "store", c.Name, "memories", filled)
	}
	if err != nil && ctx.Err() == nil {
		c.Log.Warn("could not fill in vectors", "store", c.Name, "error", err)
		return upkeepBackoff
	}
	reviewed, err := recheck(ctx, c)
	if reviewed != (api.Reviewed{}) {
		c.Log.Info("judged facts again", "store", c.Name, "superseded", reviewed.Superseded, "flagged", reviewed.Flagged)
	}
	if err != nil && ctx.Err() == nil {
		c.Log.Warn("could not judge facts again", "store", c.Name, "error", err)
		return upkeepBackoff
	}
	return upkeepInterval
}
