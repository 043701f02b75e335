// Package service holds each operation once, with its authorization, validation
// and admission. Transports decode, call one method and render.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/wasm"
)

// Options configures a Service. A zero field takes its default.
type Options struct {
	Stores []StoreOptions
	// Embedder is nil to search by keyword alone.
	Embedder Embedder
	// Reranker is nil to refuse searches that ask for one.
	Reranker Reranker
	Judges   Judges
	// Sandbox runs modules. It starts no process until a store has one.
	Sandbox wasm.Options
	// DefaultProject takes the writes that resolve to no other, where the store allows it.
	DefaultProject string
	Tags           memory.TagPolicy
	// AllowTTL lets writes give a memory a time to live.
	AllowTTL bool
	// MaxInflight bounds the operations that execute at once, apart for reads and writes.
	MaxInflight int
	// CacheBytes is the budget of all stores' snapshots.
	CacheBytes int64
	// Patience is how long an operation waits for a store that does not answer.
	Patience time.Duration
	// ImportLease is how long a dead import blocks the next.
	ImportLease time.Duration
	Log         *slog.Logger
	Observer    Observer
}

// StoreOptions configures one store.
type StoreOptions struct {
	Name         string
	Store        *store.Store
	Projects     []string // none allows any
	MaxStaleness time.Duration
}

// A Service runs operations on its stores. It is safe for concurrent use.
type Service struct {
	stores         map[string]*openStore
	embedder       *cachingEmbedder // nil if there is none
	reranker       Reranker
	judges         Judges
	defaultProject string
	tags           memory.TagPolicy
	allowTTL       bool
	reads, writes  admission
	patience       time.Duration
	importLease    time.Duration
	log            *slog.Logger
	observer       Observer
	sandbox        *wasm.Pool
	life           context.Context // ends with Close
	stop           context.CancelFunc
}

// An openStore is a store with all that this process keeps about it.
type openStore struct {
	name     string
	store    *store.Store
	projects memory.Projects
	source   *corpus.Source
	writer   *writer
	health   *healthProbe
	observer StoreObserver
}

// New returns a service that owns the stores. It contacts none of them.
func New(o Options) *Service {
	life, stop := context.WithCancel(context.Background())
	inflight := cmp.Or(o.MaxInflight, 64)
	if o.Observer == nil {
		o.Observer = unobserved{}
	}
	s := &Service{
		stores: map[string]*openStore{}, embedder: newCachingEmbedder(o.Embedder, o.Observer),
		reranker: o.Reranker, judges: o.Judges, defaultProject: o.DefaultProject, tags: o.Tags, allowTTL: o.AllowTTL,
		reads: make(admission, inflight), writes: make(admission, inflight),
		patience: cmp.Or(o.Patience, store.DefaultPatience), importLease: cmp.Or(o.ImportLease, time.Minute),
		log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), life: life, stop: stop,
		sandbox: wasm.NewPool(o.Sandbox), observer: o.Observer,
	}
	cache := corpus.NewCache(cmp.Or(o.CacheBytes, 384<<20), s.log)
	for _, so := range o.Stores {
		observer := o.Observer.Store(so.Name)
		so.Store = so.Store.WithPatience(s.patience).WithObserver(observer)
		source := cache.NewSource(life, so.Name, so.Store, so.MaxStaleness)
		source.Observe(observer)
		s.stores[so.Name] = &openStore{
			name: so.Name, store: so.Store, projects: so.Projects, source: source, observer: observer,
			writer: newWriter(life, so.Store, source, s.patience),
			health: &healthProbe{life: life, store: so.Store, maxStaleness: so.MaxStaleness, patience: s.patience},
		}
	}
	return s
}

// Close finishes the writes already accepted, and closes the stores.
func (s *Service) Close() error {
	for _, st := range s.stores {
		st.writer.drain()
	}
	s.stop()
	s.sandbox.Close()
	var errs []error
	for _, st := range s.stores {
		errs = append(errs, st.store.Close())
	}
	return errors.Join(errs...)
}

// Stores returns the names of the configured stores that the caller may use, in order.
func (s *Service) Stores(caller memory.Caller) []string {
	names := []string{}
	for name := range s.stores {
		if caller.Granted(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Authorize reports whether the caller may use the store in that role. Every
// operation checks this itself; a transport may ask early, before it reads a body.
func (s *Service) Authorize(caller memory.Caller, storeName string, role memory.Role) error {
	_, err := s.open(caller, storeName, role)
	return err
}

// open checks the grant before the store's existence, so that a token cannot list other stores.
func (s *Service) open(caller memory.Caller, name string, role memory.Role) (*openStore, error) {
	switch {
	case !memory.ValidName(name):
		return nil, fmt.Errorf("%w: a store's name is 1 to 64 of a-z, 0-9, _ and -", ErrUnknownStore)
	case !caller.Granted(name):
		return nil, fmt.Errorf("%w: this token does not list the store %q", ErrForbidden, name)
	case !caller.Role.Includes(role):
		return nil, fmt.Errorf("%w: this needs the role %s, and the token has %s", ErrForbidden, role, caller.Role)
	case s.stores[name] == nil:
		return nil, fmt.Errorf("%w: %q is not configured", ErrUnknownStore, name)
	}
	return s.stores[name], nil
}

// snapshot returns a store's fresh snapshot, or an UnavailableError.
func (s *Service) snapshot(ctx context.Context, st *openStore) (*corpus.Snapshot, error) {
	snapshot, err := st.source.Snapshot(ctx)
	if err != nil {
		return nil, unavailable(ctx, st, err)
	}
	return snapshot, nil
}

// admission counts the operations that are executing. It refuses; it never queues.
type admission chan struct{}

func (a admission) enter() error {
	select {
	case a <- struct{}{}:
		return nil
	default:
		return ErrBusy
	}
}

func (a admission) leave() { <-a }
