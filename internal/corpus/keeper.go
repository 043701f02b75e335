package corpus

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	// After a write, a keeper rests for restFactor times as long as that took, and for at least leastRest.
	restFactor, leastRest = 20, 5 * time.Second
	restAfterFailure      = time.Minute
	// A load of longLoad records waits up to longLoadWait for another process that is making the same file.
	longLoad, longLoadWait = 4000, time.Minute
)

var errBuiltElsewhere = errors.New("another process is making the snapshot file")

// A keeper keeps a source's file close to the store, in the background.
//
// The file is only a cache, and is never served before a probe has shown that the store continues it. A purge leaves no
// file with its text: a writer makes its partial file before it refreshes, and a purge removes all files after its commit.
type keeper struct {
	Folder
	source *Source
	lock   *flock.Flock // held by the one process that is making the file

	// opened is a file's snapshot, from which the next probe starts.
	opened atomic.Pointer[Snapshot]

	wake, hurry   chan struct{} // hurry also ends a rest
	closing, done chan struct{}
}

// KeepFile has the source start from the folder's file, and keep that up to date until Close. It must precede any other call.
func (s *Source) KeepFile(folder Folder) {
	if s.folder = folder; folder.Dir == "" || folder.Unused || s.sampled {
		return
	}
	s.keeper = &keeper{
		Folder: folder, source: s, lock: flock.New(folder.lockPath()),
		wake: make(chan struct{}, 1), hurry: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
	go s.keeper.run()
}

// Close writes the file if that is due, and waits for it.
func (s *Source) Close() {
	if k := s.keeper; k != nil {
		k.close()
	}
}

// PrepareFile loads the store if a file is kept, so that the next process starts from one that is up to date.
func (s *Source) PrepareFile(ctx context.Context) error {
	if s.keeper == nil {
		return nil
	}
	_, err := s.Refresh(ctx, nil)
	return err
}

// RemoveFiles removes this machine's snapshot files of the store, after a commit that has destroyed text.
func (s *Source) RemoveFiles(head store.Head) error {
	if s.folder.Dir == "" {
		return nil
	}
	defer s.keeper.changed()
	return s.folder.remove(head.Store)
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// changed has the keeper look at the snapshot in RAM. Like startingPoint, it takes a nil keeper.
func (k *keeper) changed() {
	if k != nil && k.lock.Locked() {
		signal(k.hurry)
	} else if k != nil {
		signal(k.wake)
	}
}

func (k *keeper) close() {
	select {
	case k.closing <- struct{}{}:
	case <-k.done:
	}
	<-k.done
}

// startingPoint returns what a probe builds on, given the snapshot in RAM. Either may be nil.
func (k *keeper) startingPoint(held *Snapshot) *Snapshot {
	if k == nil {
		return held
	}
	filed := k.opened.Swap(nil)
	switch {
	case filed == nil && held == nil:
		return k.open()
	case filed == nil || !filed.file.Intact():
		return held
	case held != nil && held.head.Store == filed.head.Store && held.head.Since == filed.head.Since:
		filed.mentions = held.mentions
	}
	return filed
}

// A watchedSink takes the lock once its load proves long, or else stops the load.
type watchedSink struct {
	*builder
	keeper  *keeper
	stop    context.CancelCauseFunc
	seen    int
	stopped bool
}

func (w *watchedSink) Add(page memory.Records) {
	before := w.seen
	if w.seen += page.Len(); before < longLoad && w.seen >= longLoad {
		if locked, err := w.keeper.tryLock(); err == nil && !locked {
			w.stop(errBuiltElsewhere)
			w.stopped = true
		}
	}
	if !w.stopped {
		w.builder.Add(page)
	}
}

// awaitOther waits a while for the process that has the lock, and takes the file that it has left.
func (k *keeper) awaitOther(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, longLoadWait)
	defer cancel()
	if locked, _ := k.lock.TryLockContext(ctx, 20*time.Millisecond); locked {
		_ = k.lock.Unlock() // so that all who wait open the file side by side
		k.opened.Store(k.open())
	}
}

func (k *keeper) tryLock() (bool, error) {
	if err := os.MkdirAll(k.Dir, 0o700); err != nil {
		return false, err
	}
	return k.lock.TryLock()
}

func (k *keeper) run() {
	defer close(k.done)
	defer func() { _ = k.lock.Close() }()
	var rested <-chan time.Time
	for wake, failed := k.wake, false; ; {
		select {
		case <-rested:
			wake = k.wake
			continue
		case <-wake:
		case <-k.hurry:
		case <-k.closing:
			if !failed {
				_, _ = k.update(false) // the next process tries again
			}
			return
		case <-k.source.life.Done():
			return
		}
		began := time.Now()
		wrote, err := k.update(true)
		switch failed = err != nil; {
		case failed:
			k.source.cache.log.Info("could not write the snapshot file, so the next start loads the whole store", "store", k.source.name, "error", err)
			wake, rested = nil, time.After(restAfterFailure)
		case wrote:
			wake, rested = nil, time.After(max(leastRest, restFactor*time.Since(began)))
		}
	}
}

// due reports whether a snapshot's file is gone, or the records since then cost the next start more than their share of a
// new file. That many follow the root of the store's size, since each start reads them all and each write the whole store.
func (k *keeper) due(s *Snapshot) bool {
	if s == nil || s.head.Mark == (store.Mark{}) {
		return false
	}
	return s.changed >= 64+4*int(math.Sqrt(float64(s.Len()))) || s.file != nil && !s.file.IsAt(k.path(s.head.Store))
}

// update takes another process's newer file, or writes one, if that is due. With use, the source then goes on from it.
func (k *keeper) update(use bool) (wrote bool, _ error) {
	held := k.source.Cached()
	if !k.due(held) && !k.lock.Locked() {
		return false, nil
	}
	if locked, err := k.tryLock(); !locked {
		return false, err
	}
	defer func() { _ = k.lock.Unlock() }()
	if !k.due(held) {
		return false, nil
	}
	if held.file == nil || !held.file.IsAt(k.path(held.head.Store)) {
		if current, err := k.use(); err != nil || current != nil && !k.due(current) {
			return false, err
		}
	}
	if err := k.write(held.head); errors.Is(err, os.ErrNotExist) { // a purge has removed the partial file
		return false, nil
	} else if err != nil || !use {
		return true, err
	}
	large := held.changed >= longLoad
	_, err := k.use()
	if large {
		debug.FreeOSMemory()
	}
	return true, err
}

// use moves the source onto the folder's file, and returns the snapshot that follows. That is nil if there is no file.
func (k *keeper) use() (*Snapshot, error) {
	filed := k.open()
	if filed == nil {
		return nil, nil
	}
	k.opened.Store(filed)
	refreshed, err := k.source.Refresh(k.source.life, nil)
	return refreshed.Snapshot, err
}

func (k *keeper) write(known store.Head) error {
	k.prune(known.Store)
	return flat.Write(k.path(known.Store), func(w *flat.Writer) error {
		refreshed, err := k.source.Refresh(k.source.life, nil)
		if err != nil {
			return err
		}
		s, now := refreshed.Snapshot, k.source.Now()
		if s.head.Store != known.Store || s.head.Mark == (store.Mark{}) {
			return os.ErrNotExist
		}
		removed, err := k.source.store.Removed(k.source.life, s.head.Generation, s.Overdue(now))
		if err != nil {
			return err
		}
		return s.withoutRemoved(removed, now).put(w)
	})
}
