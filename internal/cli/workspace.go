package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
)

// A workspace is the service, on the one store that a command works on.
type workspace struct {
	*service.Service
	store    string
	caller   memory.Caller
	cfg      config.Config
	embedder service.Embedder // nil if there is none, or the command needs none
	judge    *model.Judge     // likewise
}

// needs is what a command asks of its workspace beyond reading.
type needs struct {
	writes  bool // creates the built-in store
	vectors bool // loads the model at its first use
	judges  bool // loads the judge's model at its first use, if it has been fetched
	reranks bool // loads the reranker
	// freeReads is for reading back what was just written: a read then asks neither the store nor the embedder.
	freeReads bool
	flags     config.Flags
}

// inStore runs a command's work in a workspace, as the store's admin.
func (in *invocation) inStore(ctx context.Context, need needs, work func(workspace) error) (err error) {
	cfg, settings, err := in.storeSettings(need.flags)
	if err != nil {
		return err
	}
	w, err := in.openWorkspace(ctx, cfg, settings, need)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	// Probing a remote store costs a request, which is worth it only to save a download.
	if !settings.Remote() || need.vectors && awaitsFirstDownload(cfg.Embedder) {
		if _, err := prepareStore(ctx, w.Service, settings, need, in.logger(cfg.Log)); err != nil {
			return err
		}
	}
	return explainMissing(settings, work(w))
}

func (in *invocation) openWorkspace(ctx context.Context, cfg config.Config, settings config.Store, need needs) (w workspace, err error) {
	w = workspace{store: settings.Name, caller: memory.Admin(), cfg: cfg}
	if err := migrateBuiltIn(ctx, settings, in.logger(cfg.Log)); err != nil {
		return w, err
	}
	if need.vectors {
		if w.embedder, err = in.newEmbedder(cfg); err != nil {
			return w, err
		}
	}
	if need.judges {
		if w.judge, err = in.newJudgeModel(cfg); err != nil {
			return w, err
		}
	}
	embedder := w.embedder
	if local, ok := embedder.(*model.Local); ok {
		embedder = &lazyModel{Local: local, in: in, command: ctx}
	}
	if need.freeReads && embedder != nil {
		embedder, settings.MaxStaleness = documentsOnly{embedder}, time.Hour
	}
	if cfg.Log.Level == slog.LevelInfo { // A command's result says what a server would log.
		cfg.Log.Level = slog.LevelWarn
	}
	parts := service.Options{Embedder: embedder, Log: in.logger(cfg.Log)}
	if need.reranks {
		if parts.Reranker, err = in.newReranker(cfg); err != nil {
			return w, err
		}
	}
	if parts.Reranker != nil { // A command waits for all of a download, which would end with it.
		if err := parts.Reranker.Load(ctx); err != nil {
			return w, err
		}
	}
	w.Service, err = newService(cfg, []config.Store{settings}, w.judge, parts)
	return w, err
}

// prepareStore creates the built-in store for a write, and probes any other. It waits only briefly for an answer.
func prepareStore(ctx context.Context, svc *service.Service, settings config.Store, need needs, log *slog.Logger) (answered bool, err error) {
	if need.writes && settings.BuiltIn {
		_, err := initStore(ctx, settings, log)
		return true, err
	}
	health, err := svc.Health(ctx, memory.Admin(), settings.Name)
	if err != nil {
		return false, err
	}
	return health.Status != service.StatusDegraded, explainMissing(settings, health.Err)
}

func explainMissing(settings config.Store, err error) error {
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) {
		return missingStoreError{settings, err}
	}
	return err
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
