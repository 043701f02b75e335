package host

import (
	"context"

	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/store"
)

// BeginTransientWrite is BeginWrite for a write that is safe to repeat, and so needs no key and no lasting receipt.
func (c Call) BeginTransientWrite() (w *commit.Write, end func(), _ error) {
	return c.begin(store.Receipt{Key: store.TransientKey(c.Source.Now())})
}

// RemoveOverdue deletes the sessions and observations whose time is up, by the snapshot in RAM. Without any it costs no request.
// A failure is only logged, since nobody is shown them and the next call tries again.
func (c Call) RemoveOverdue(ctx context.Context) (removed int) {
	snapshot, now := c.Source.Cached(), c.Source.Now()
	if snapshot == nil {
		return 0
	}
	ids := snapshot.Overdue(now)
	if len(ids) == 0 {
		return 0
	}
	if err := c.DB.RemoveOverdue(ctx, snapshot.Head().Generation, ids, now); err == nil {
		c.Source.Removed(ids)
		removed = len(ids)
	} else if ctx.Err() == nil {
		c.Log.Warn("could not remove old observations", "store", c.Name, "error", err)
	}
	return removed
}
