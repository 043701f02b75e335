package admin

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
)

// sweep removes the rows of dead imports, and the replaced generations that are past their undo window, and overdue observations.
func sweep(ctx context.Context, c host.Call, r api.SweepRequest) (api.Swept, error) {
	if c.DB.ReadOnly() {
		return api.Swept{}, api.ErrReadOnly
	}
	swept, err := c.DB.Sweep(ctx, secondsOr(r.ImportAgeSeconds, store.StaleImportAge), secondsOr(r.UndoWindowSeconds, store.UndoWindow))
	if err == nil {
		_, _ = c.Snapshot(ctx) // A store that cannot be loaded can still be swept.
		swept.Rows += c.RemoveOverdue(ctx)
	}
	return api.Swept(swept), err
}

func secondsOr(seconds *int, usual time.Duration) time.Duration {
	if seconds == nil {
		return usual
	}
	return time.Duration(*seconds) * time.Second
}
