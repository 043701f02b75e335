package host

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

// healthWait is how long Health waits for a probe before it answers without one.
const healthWait = 2 * time.Second

// Health probes the store. It is not subject to admission, and loads no snapshot.
func (c Call) Health(ctx context.Context) api.Health {
	health := c.health.check(ctx)
	if fault := c.DB.CheckDisk(); fault != nil && health.Status == api.StatusOK {
		health.Status = api.StatusDown
		health.Reason, health.Detail = diagnose(fault)
	}
	health.Store, health.ReadOnly, health.Projects = c.Name, c.DB.ReadOnly(), append([]string{}, c.Projects...)
	health.Cause = c.Unavailable(ctx, health.Cause)
	return health
}

// diagnose returns the contract's reason and detail for a store's failure.
func diagnose(err error) (reason, detail string) {
	switch {
	case errors.Is(err, store.ErrMissing):
		return "store_missing", "no_database"
	case errors.Is(err, store.ErrNoSchema):
		return "integrity_fault", "schema_missing"
	case errors.Is(err, store.ErrNewerSchema):
		return "integrity_fault", "schema_too_new"
	case errors.Is(err, store.ErrOlderSchema):
		return "integrity_fault", "schema_too_old"
	case errors.Is(err, store.ErrDamaged):
		return "integrity_fault", "database_damaged_or_replaced"
	case errors.Is(err, store.ErrDiskFull):
		return "store_locked", "disk_full"
	case errors.Is(err, store.ErrDiskReadOnly):
		return "store_locked", "read_only_file_or_folder"
	case errors.Is(err, store.ErrLocked), errors.Is(err, store.ErrUnreadable):
		return "store_locked", "store_locked_or_unreadable"
	}
	return "probe_error", ""
}

// A healthProbe reads a store's head, once for all who ask at the same time.
type healthProbe struct {
	life         context.Context
	store        *store.Store
	maxStaleness time.Duration
	timeout      time.Duration

	mu       sync.Mutex    // guards the fields below
	running  chan struct{} // closed when the probe under way ends
	lastGood time.Time     // when the last good probe began
	lastErr  error
}

func (h *healthProbe) check(ctx context.Context) api.Health {
	answered := true
	if done := h.start(); done != nil {
		select {
		case <-done:
		case <-time.After(healthWait):
			answered = false
		case <-ctx.Done():
			answered = false
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.lastErr != nil:
		reason, detail := diagnose(h.lastErr)
		return api.Health{Status: api.StatusDown, Reason: reason, Detail: detail, Cause: h.lastErr}
	case answered:
		return api.Health{Status: api.StatusOK}
	case h.lastGood.IsZero():
		return api.Health{Status: api.StatusDegraded, Reason: "unproven"}
	}
	return api.Health{Status: api.StatusDegraded, Reason: "stale"}
}

// start returns the probe to wait for, or nil if the last one is recent enough.
func (h *healthProbe) start() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lastErr == nil && time.Since(h.lastGood) < h.maxStaleness {
		return nil
	}
	if h.running == nil {
		h.running = make(chan struct{})
		go h.probe()
	}
	return h.running
}

func (h *healthProbe) probe() {
	ctx, cancel := context.WithTimeout(h.life, h.timeout)
	defer cancel()
	began := time.Now()
	_, err := h.store.Head(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lastErr = err; err == nil {
		h.lastGood = began
	}
	close(h.running)
	h.running = nil
}
