package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
)

// A workspace is the service, on the one store that a command works on.
type workspace struct {
	*service.Service
	store  string
	caller memory.Caller
}

// needs is what a command asks of its workspace beyond reading.
type needs struct {
	writes  bool // creates the built-in store
	vectors bool // loads the model at its first use
}

// inStore runs a command's work in a workspace, as the store's admin.
func (in *invocation) inStore(ctx context.Context, need needs, work func(workspace) error) (err error) {
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	settings, err := in.oneStore(cfg)
	if err != nil {
		return err
	}
	svc, err := in.commandService(cfg, settings, need)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, svc.Close()) }()
	if err := prepareStore(ctx, svc, settings, need); err != nil {
		return err
	}
	return work(workspace{Service: svc, store: settings.Name, caller: memory.Admin()})
}

func (in *invocation) commandService(cfg config.Config, settings config.Store, need needs) (*service.Service, error) {
	var embedder service.Embedder
	if need.vectors {
		local, err := in.newModel(cfg)
		if err != nil {
			return nil, err
		}
		if local != nil {
			embedder = &lazyModel{Local: local, in: in}
		}
	}
	if cfg.Log.Level == slog.LevelInfo { // A command's result says what a server would log.
		cfg.Log.Level = slog.LevelWarn
	}
	return newService(cfg, []config.Store{settings}, embedder, in.logger(cfg.Log))
}

// prepareStore creates the built-in store for a write, and finds a store unusable before a model is fetched for it.
func prepareStore(ctx context.Context, svc *service.Service, settings config.Store, need needs) error {
	if need.writes && settings.BuiltIn {
		_, err := initStore(ctx, settings)
		return err
	}
	health, err := svc.Health(ctx, memory.Admin(), settings.Name)
	if err != nil {
		return err
	}
	if errors.Is(health.Err, store.ErrMissing) || errors.Is(health.Err, store.ErrNoSchema) {
		return missingStoreError{settings, health.Err}
	}
	return health.Err
}

// A missingStoreError says how to get a store that is not there.
type missingStoreError struct {
	settings config.Store
	cause    error
}

func (e missingStoreError) Unwrap() error { return e.cause }

func (e missingStoreError) Error() string {
	if e.settings.BuiltIn {
		return fmt.Sprintf("there is no store yet at %s; `memweir absorb \"A first fact\"` or `memweir serve` creates it", e.settings.URL)
	}
	return fmt.Sprintf("the store %[1]s does not exist yet; check its URL in MEMWEIR_DATABASES, "+
		"or create it, in an empty database, with `memweir init --store %[1]s`", e.settings.Name)
}

// A lazyModel tries once to load at its first use, so that a refused request costs no download.
type lazyModel struct {
	*model.Local
	in   *invocation
	once sync.Once
}

func (m *lazyModel) load(ctx context.Context) {
	m.once.Do(func() {
		if err := m.Load(ctx); err != nil && ctx.Err() == nil {
			m.in.note("memweir: going on by keyword only: %v", err)
		}
	})
}

func (m *lazyModel) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	m.load(ctx)
	return m.Local.EmbedQuery(ctx, text)
}

func (m *lazyModel) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	m.load(ctx)
	return m.Local.EmbedDocuments(ctx, texts)
}
