package corpus

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/memweir/memweir/store"
)

// A Source keeps one store's snapshot fresh. It runs one probe at a time: all who
// ask while one is under way share the next, so each gets an answer that was read
// after they asked.
type Source struct {
	name         string
	store        *store.Store
	cache        *Cache
	maxStaleness time.Duration
	life         context.Context // bounds probes, which outlive any one caller
	observer     Observer
	// OnPurge, unless nil, is called when a refresh shows a purge. It must be set before the first.
	OnPurge func()
	sampled bool
	folder  Folder
	keeper  *keeper // nil if no file is kept

	mu      sync.Mutex // guards the fields below
	waiting *probe
	probing bool
	skew    time.Duration // of the database's clock from ours
	ownSeq  int64         // of this process's last commit
	origin  store.Head    // of the generation that Model saw, before its first record
	removed []int64       // see Removed
}

// A probe is one refresh. Its results are set before done is closed.
type probe struct {
	keys []string
	done chan struct{}
	Refreshed
	err error
}

// Refreshed is a snapshot, with the receipts that the store held at that commit for the keys asked about.
type Refreshed struct {
	Snapshot *Snapshot
	Receipts map[string]store.Receipt
}

// NewSource returns the source of a store's snapshots, for as long as life lasts.
func (c *Cache) NewSource(life context.Context, name string, st *store.Store, maxStaleness time.Duration) *Source {
	return &Source{name: name, store: st, cache: c, maxStaleness: maxStaleness, life: life, observer: unobserved{}}
}

// Snapshot returns a snapshot with every write of this process, and every other
// that was acknowledged more than the staleness bound ago.
func (s *Source) Snapshot(ctx context.Context) (*Snapshot, error) {
	if s.maxStaleness > 0 {
		s.mu.Lock()
		ownSeq := s.ownSeq
		s.mu.Unlock()
		held := s.cache.get(s)
		if held.snapshot != nil && held.snapshot.head.Seq >= ownSeq && time.Since(held.asOf) < s.maxStaleness && !held.snapshot.due(s.Now()) {
			s.observer.Fetched(FetchTrusted)
			return held.snapshot, nil
		}
	}
	refreshed, err := s.Refresh(ctx, nil)
	return refreshed.Snapshot, err
}

// Now returns the time by the database's clock, as of the last probe.
func (s *Source) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Now().Add(s.skew)
}

// HasExpiries reports whether, by the snapshot in RAM, a memory has expired while the store does not yet say so.
func (s *Source) HasExpiries() bool {
	snapshot := s.Cached()
	return snapshot != nil && (snapshot.lapsed.len() > 0 || snapshot.due(s.Now()))
}

// Cached returns the snapshot in RAM, however old, or nil.
func (s *Source) Cached() *Snapshot {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	held, _ := s.cache.entries.Peek(s)
	return s.cache.ifIntact(s, held).snapshot
}

// Model returns the name of the store's embedding model, or "". For a store that is not in RAM
// it reads the head, which spares the next load that request.
func (s *Source) Model(ctx context.Context) (string, error) {
	if snapshot := s.Cached(); snapshot != nil {
		return snapshot.head.Model, nil
	}
	head, err := s.store.Head(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.origin = store.Head{Store: head.Store, Generation: head.Generation, Since: head.Since}
	return head.Model, err
}

// Refresh waits for a probe that starts after the call. If ctx has ended, it starts none.
func (s *Source) Refresh(ctx context.Context, keys []string) (Refreshed, error) {
	if ctx.Err() != nil {
		return Refreshed{}, context.Cause(ctx)
	}
	p := s.join(keys)
	select {
	case <-p.done:
		return p.Refreshed, p.err
	case <-ctx.Done():
		return Refreshed{}, context.Cause(ctx)
	}
}

func (s *Source) join(keys []string) *probe {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = &probe{done: make(chan struct{})}
	}
	s.waiting.keys = append(s.waiting.keys, keys...)
	if !s.probing {
		s.probing = true
		go s.runProbes()
	}
	return s.waiting
}

func (s *Source) runProbes() {
	for {
		s.mu.Lock()
		p := s.waiting
		s.waiting, s.probing = nil, p != nil
		s.mu.Unlock()
		if p == nil {
			return
		}
		p.Refreshed, p.err = s.load(p.keys)
		close(p.done)
	}
}

func (s *Source) load(keys []string) (Refreshed, error) {
	refreshed, err := s.loadOnce(keys, s.keeper != nil)
	if errors.Is(err, errBuiltElsewhere) {
		s.keeper.awaitOther(s.life)
		refreshed, err = s.loadOnce(keys, false)
	}
	s.keeper.changed()
	return refreshed, err
}

// loadOnce returns errBuiltElsewhere only if it may wait.
func (s *Source) loadOnce(keys []string, mayWait bool) (Refreshed, error) {
	started := time.Now()
	held := s.cache.get(s).snapshot
	base := s.keeper.startingPoint(held)
	s.mu.Lock()
	request := store.LoadRequest{Since: s.origin, Keys: keys}
	s.mu.Unlock()
	if base != nil {
		request.Since = base.head
	}
	ctx, stop := context.WithCancelCause(s.life)
	defer stop(nil)
	b := newBuilder(base)
	var sink store.Sink = b
	if s.sampled {
		sink = sampler{b}
	} else if mayWait {
		sink = &watchedSink{builder: b, keeper: s.keeper, stop: stop}
	}
	loaded, err := s.store.Load(ctx, request, sink)
	if errors.Is(context.Cause(ctx), errBuiltElsewhere) {
		return Refreshed{}, errBuiltElsewhere
	} else if err != nil {
		return Refreshed{}, err
	}
	s.mu.Lock()
	s.skew = time.Until(loaded.Now)
	removed := s.removed
	s.removed = nil
	s.mu.Unlock()
	s.forget(base, b)
	next := b.finish(loaded.Head).expire(loaded.Now).withoutRemoved(removed, loaded.Now)
	s.cache.put(s, held, next, started)
	s.observer.Fetched(fetchOf(held, next))
	return Refreshed{Snapshot: next, Receipts: loaded.Receipts}, nil
}

// forget lets go of what a load shows that the store no longer holds.
func (s *Source) forget(base *Snapshot, b *builder) {
	if s.OnPurge != nil && b.purges {
		s.OnPurge()
	}
	if base != nil && (b.purges || b.restarted) {
		if err := s.RemoveFiles(base.head); err != nil {
			s.cache.log.Warn("could not remove a snapshot file, which may hold purged text", "store", s.name, "error", err)
		}
	}
}

// Committed takes in a commit of this process, sent at the given time, without
// asking the store. planned is the commit's base with its records, or nil if the next read must load the change.
func (s *Source) Committed(planned *Snapshot, head store.Head, sent time.Time) {
	if planned != nil {
		s.cache.put(s, nil, planned.at(head), sent)
		s.keeper.changed()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ownSeq = head.Seq
}
