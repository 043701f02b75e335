package spool

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/memweir/memweir/internal/api"
)

const (
	// lockInterval is how often Drain tries a lock that another process holds.
	lockInterval = 50 * time.Millisecond
	// takeoverTime is how long Drain waits for another process to deliver or end.
	takeoverTime = 3 * time.Second
	// startTime is how long a process that was started may take to reach Drain.
	startTime = 10 * time.Second
	// readDelay is the longest that a read waits for a delivery.
	readDelay = 20 * time.Second
)

// lock is held by the one process that delivers in the background. It only saves work: delivering needs no lock.
func (s Spool) lock() *flock.Flock { return flock.New(filepath.Join(s.Dir, "lock")) }

// starting exists from when a hook starts a process until that one runs.
func (s Spool) starting() string { return filepath.Join(s.Dir, "starting") }

// Attended reports whether a process is delivering, and will see the entries added so far.
func (s Spool) Attended() bool {
	lock := s.lock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Start calls start, which is to have another process call Drain, unless such a process is on its way.
func (s Spool) Start(start func() error) error {
	if olderThan(s.starting(), startTime) {
		_ = os.Remove(s.starting())
	}
	mark, err := os.OpenFile(s.starting(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(mark.Close(), start())
}

// Drain delivers until the spool is empty, unless another process does. open is to get the clients and call its argument.
func (s Spool) Drain(ctx context.Context, open func(work func(Clients) error) error) error {
	_ = os.Remove(s.starting())
	lock := s.lock()
	// A hook that adds an entry just before the lock is let go starts nobody, so the last look comes after that.
	for deadline := time.Now().Add(takeoverTime); s.Pending() && time.Now().Before(deadline); {
		held, err := lock.TryLock()
		if err != nil {
			return err
		}
		if !held {
			time.Sleep(lockInterval)
			continue
		}
		err = open(func(as Clients) (err error) {
			for left := []string(nil); err == nil; {
				paths := s.list(entrySuffix)
				if len(paths) == 0 {
					break
				} else if slices.Equal(paths, left) {
					return errors.New("cannot read " + paths[0])
				}
				left, err = paths, s.Deliver(ctx, as)
			}
			return err
		})
		if err := errors.Join(err, lock.Unlock()); err != nil {
			return err
		}
		deadline = time.Now().Add(takeoverTime)
	}
	return nil
}

// reads are the operations that show observations.
var reads = []*api.Operation{api.ListSessions.Operation, api.GetTimeline.Operation, api.GetFileHistory.Operation, api.GetHandoff.Operation}

// BeforeReads returns a client that delivers the spool before it reads sessions. If that fails, it tells warn and reads on.
func (s Spool) BeforeReads(client api.Client, as Clients, warn func(error)) api.Client {
	return reader{client, s, as, warn}
}

type reader struct {
	api.Client
	spool Spool
	as    Clients
	warn  func(error)
}

func (r reader) Unwrap() api.Client { return r.Client }

func (r reader) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	if slices.Contains(reads, op) {
		bounded, cancel := context.WithTimeout(ctx, readDelay)
		defer cancel()
		if err := r.spool.Deliver(bounded, r.as); err != nil {
			r.warn(err)
		}
	}
	return r.Client.Do(ctx, op, request, reply)
}
