// Package host holds what one process keeps for its operations: the open stores, the models,
// the sandbox and admission. The operations themselves are in service and admin.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/wasm"
)

// Options configures a Host. A zero field takes its default.
type Options struct {
	Stores []StoreOptions
	// Embedder is nil to search by keyword alone.
	Embedder Embedder
	// Multilingual, unless nil, takes the place of Embedder for the stores whose vectors are its own.
	Multilingual Embedder
	// Reranker is nil to refuse searches that ask for one.
	Reranker Reranker
	Judges   judge.Judges
	// LLM is the fast tier, or nil to refuse what needs one.
	LLM *chat.Model
	// StrongLLM is the strong tier, or nil to use the fast one.
	StrongLLM *chat.Model
	// EnrichWrites has the LLM, which must be set, enrich each new memory. EnrichTags are the only tags that it may give.
	EnrichWrites bool
	EnrichTags   []string
	// Sandbox runs modules. It starts no process until a store has one.
	Sandbox wasm.Options
	// DefaultProject takes the writes that resolve to no other, where the store allows it.
	DefaultProject string
	Tags           memory.TagPolicy
	// AllowTTL lets writes give a memory a time to live.
	AllowTTL bool
	// MaxInflight bounds the operations that execute at once, apart for reads and writes.
	MaxInflight int
	// Sampled is for a process that only imports conversations. See corpus.Source.Sample.
	Sampled bool
	// CacheBytes is the budget of all stores' snapshots.
	CacheBytes int64
	// StoreTimeout is how long an operation waits for a store that does not answer.
	StoreTimeout time.Duration
	// ImportLease is how long a dead import blocks the next.
	ImportLease time.Duration
	// Tokens says who a token is. It may be set until the first request, and Close closes its auth store.
	Tokens auth.Directory
	// ExpiryAlert is the most memories that expire at once without a warning, and OnExpiryAlert, which may be nil, is told of more.
	ExpiryAlert   int
	OnExpiryAlert func(ctx context.Context, store string, expired int) error
	Log           *slog.Logger
	Observer      Observer
}

// StoreOptions configures one store.
type StoreOptions struct {
	Name         string
	Store        *store.Store
	Projects     []string // none allows any
	MaxStaleness time.Duration
	// SnapshotFolder keeps its snapshot between runs.
	SnapshotFolder SnapshotFolder
}

// A SnapshotFolder is where a store's snapshot file is kept.
type SnapshotFolder = corpus.Folder

// A Host owns its stores, and is safe for concurrent use.
type Host struct {
	// Options has its defaults filled in, and an Embedder that remembers queries.
	Options
	// Modules runs the stores' modules.
	Modules *wasm.Pool
	// Life ends with Close.
	Life context.Context

	stop          context.CancelFunc
	stores        map[string]*openStore
	reads, writes admission
}

// An openStore is a store with all that this process keeps about it.
type openStore struct {
	Name     string
	DB       *store.Store
	Projects memory.Projects
	Source   *corpus.Source
	Queue    *commit.Queue
	Events   StoreObserver
	health   *healthProbe
}

// New contacts none of the stores.
func New(o Options) *Host {
	o.MaxInflight, o.CacheBytes = cmp.Or(o.MaxInflight, 64), cmp.Or(o.CacheBytes, 384<<20)
	o.StoreTimeout, o.ImportLease = cmp.Or(o.StoreTimeout, store.DefaultTimeout), cmp.Or(o.ImportLease, time.Minute)
	o.Log, o.Observer = cmp.Or(o.Log, slog.New(slog.DiscardHandler)), cmp.Or[Observer](o.Observer, unobserved{})
	o.ExpiryAlert = cmp.Or(o.ExpiryAlert, 10)
	o.Embedder, o.Multilingual = withQueryCache(o.Embedder, o.Observer), withQueryCache(o.Multilingual, o.Observer)
	h := &Host{
		Options: o, Modules: wasm.NewPool(o.Sandbox), stores: map[string]*openStore{},
		reads: make(admission, o.MaxInflight), writes: make(admission, o.MaxInflight),
	}
	h.Life, h.stop = context.WithCancel(context.Background())
	cache := corpus.NewCache(o.CacheBytes, o.Log)
	for _, so := range o.Stores {
		observer := o.Observer.Store(so.Name)
		db := so.Store.WithTimeout(o.StoreTimeout).WithObserver(observer)
		source := cache.NewSource(h.Life, so.Name, db, so.MaxStaleness)
		if h.Sampled {
			source.Sample()
		}
		source.Observe(observer)
		source.OnPurge = h.ForgetQueries
		source.KeepFile(so.SnapshotFolder)
		h.stores[so.Name] = &openStore{
			Name: so.Name, DB: db, Projects: so.Projects, Source: source, Events: observer,
			Queue:  commit.NewQueue(h.Life, db, source, o.StoreTimeout, observer.Decided),
			health: &healthProbe{life: h.Life, store: db, maxStaleness: so.MaxStaleness, timeout: o.StoreTimeout},
		}
	}
	return h
}

// Close finishes the writes already accepted and the snapshot files that are due, and closes the stores.
func (h *Host) Close() error {
	for _, st := range h.stores {
		st.Queue.Drain()
		st.Source.Close()
	}
	h.stop()
	h.Modules.Close()
	var errs []error
	for _, st := range h.stores {
		errs = append(errs, st.DB.Close())
	}
	if h.Tokens.Shared != nil {
		errs = append(errs, h.Tokens.Shared.Close())
	}
	return errors.Join(errs...)
}

// PrepareFile is corpus.Source.PrepareFile for a configured store.
func (h *Host) PrepareFile(ctx context.Context, store string) error {
	return h.stores[store].Source.PrepareFile(ctx)
}

// StoresOf returns the names of the configured stores that the caller may use, in order.
func (h *Host) StoresOf(caller memory.Caller) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.stores)), func(name string) bool { return !caller.Granted(name) })
}

// DefaultStore is the store of a request that names none: the only one, or else the one named default.
func (h *Host) DefaultStore() string {
	if len(h.Stores) == 1 {
		return h.Stores[0].Name
	}
	return "default"
}

// Authorize lets the caller use a store in that role. It checks the grant
// before the store's existence, so that a token cannot list other stores.
func (h *Host) Authorize(caller memory.Caller, name string, role memory.Role) (Call, error) {
	switch {
	case !memory.ValidName(name):
		return Call{}, fmt.Errorf("%w: a store's name is 1 to 64 of a-z, 0-9, _ and -", api.ErrUnknownStore)
	case !caller.Granted(name):
		return Call{}, fmt.Errorf("%w: this token does not list the store %q", api.ErrForbidden, name)
	case !caller.Role.Includes(role):
		return Call{}, CheckRole(caller, role)
	case h.stores[name] == nil:
		return Call{}, fmt.Errorf("%w: %q is not configured", api.ErrUnknownStore, name)
	}
	return Call{Host: h, openStore: h.stores[name], Caller: caller, Embedder: h.storeEmbedder(h.stores[name])}, nil
}

// CheckRole refuses a caller that lacks the role.
func CheckRole(caller memory.Caller, role memory.Role) error {
	if caller.Role.Includes(role) {
		return nil
	}
	return fmt.Errorf("%w: this needs the role %s, and the token has %s", api.ErrForbidden, role, caller.Role)
}

// admission counts the operations that are executing. It refuses; it never queues.
type admission chan struct{}

func (a admission) enter() (leave func(), _ error) {
	select {
	case a <- struct{}{}:
		return func() { <-a }, nil
	default:
		return nil, api.ErrBusy
	}
}
