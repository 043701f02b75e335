package spool

import (
	"context"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// retryInterval is the pause after a failed delivery, and the longest between two looks at the spool.
	retryInterval = 5 * time.Second
	// lastDeliveryTime bounds what Watch does as its process ends.
	lastDeliveryTime = time.Second
)

// Watch delivers until ctx ends, and tells warn of the first of each run of failures. It creates no spool.
// While it does not hold the lock, a hook that adds an entry finds the spool attended by another, or starts one.
func (s Spool) Watch(ctx context.Context, as Clients, warn func(error)) {
	for lock := s.lock(); ctx.Err() == nil; pause(ctx, nil) {
		if held, _ := lock.TryLock(); held {
			s.attend(ctx, as, warn)
			_ = lock.Unlock()
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastDeliveryTime)
	defer cancel()
	_ = s.Deliver(ctx, as) // what is left waits for the next session
}

// attend delivers whenever the folder changes, until ctx ends or the folder is deleted.
// Where the system tells of no changes, it does so after each retryInterval.
func (s Spool) attend(ctx context.Context, as Clients, warn func(error)) {
	changes, err := fsnotify.NewWatcher()
	if err == nil {
		defer changes.Close()
		_ = changes.Add(s.Dir)
	}
	for failing := false; ctx.Err() == nil; {
		if _, err := os.Stat(s.lock().Path()); err != nil {
			return
		}
		err := s.Deliver(ctx, as)
		if err != nil && !failing && ctx.Err() == nil {
			warn(err)
		}
		if failing = err != nil; failing {
			pause(ctx, nil)
		} else {
			pause(ctx, changes)
		}
	}
}

// pause lasts for retryInterval, unless ctx ends or changes, which may be nil, tells of one.
func pause(ctx context.Context, changes *fsnotify.Watcher) {
	var events chan fsnotify.Event
	var missed chan error
	if changes != nil {
		events, missed = changes.Events, changes.Errors
	}
	select {
	case <-ctx.Done():
	case <-time.After(retryInterval):
	case <-events:
	case <-missed:
	}
}
