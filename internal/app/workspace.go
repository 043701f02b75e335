package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
)

// A Workspace is the api.Client of one command, on one store that this process has opened.
type Workspace struct {
	api.Client
	Service *service.Service
	Store   config.Store
	Judge   *model.Judge // nil if there is none, or the command needs none

	embedder     host.Embedder // likewise
	multilingual *model.Local
}

// Embedder returns the one that serves the store, or nil if there is none or the command needs none.
func (w *Workspace) Embedder() host.Embedder {
	if w.multilingual != nil && w.Service.ModelOf(w.Store.Name) == w.multilingual.Name() {
		return w.multilingual
	}
	return w.embedder
}

// Needs is what a command asks of its workspace beyond reading.
type Needs struct {
	Writes  bool // creates the built-in store
	Vectors bool // loads the model at its first use
	Judges  bool // loads the judge's model at its first use, if it has been fetched
	Reranks bool // loads the reranker
	Audits  bool // opens the auth store
	Revokes bool // opens that and the tokens file
	Sampled bool // only adds conversations, so the store need not fit in RAM
	Reloads bool // outdates the snapshot file, which is then made at once so that no hook has to wait for it
	// Caller is nil for the store's admin.
	Caller *memory.Caller
}

// InWorkspace opens a store for the time of a command's work. With Vectors, it tells warn why the model cannot be had.
func (b Builder) InWorkspace(ctx context.Context, settings config.Store, need Needs, warn func(error), work func(*Workspace) error) (err error) {
	if err := unlessServable(migrateBuiltIn(ctx, settings, b.Logger()), b.Logger()); err != nil {
		return err
	}
	w, err := b.openWorkspace(ctx, settings, need, warn)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Service.Close()) }()
	// Probing a remote store costs a request, which is worth it only to save a download.
	if !settings.Remote() || need.Vectors && b.AwaitsFirstDownload() {
		if _, err := prepareStore(ctx, w.Service, settings, need.Writes, b.Logger()); err != nil {
			return err
		}
	}
	if err = work(w); err == nil && need.Reloads {
		_ = w.Service.PrepareFile(ctx, settings.Name) // the work is done, and the next command would make the file too
	}
	return ExplainMissing(settings, err)
}

func (b Builder) openWorkspace(ctx context.Context, settings config.Store, need Needs, warn func(error)) (w *Workspace, err error) {
	w = &Workspace{Store: settings}
	if need.Vectors {
		if w.embedder, err = b.NewEmbedder(); err != nil {
			return nil, err
		}
	}
	if need.Judges {
		if w.Judge, err = b.NewJudgeModel(); err != nil {
			return nil, err
		}
	}
	if b.Log.Level == slog.LevelInfo { // A command's result says what a server would log.
		b.Log.Level = slog.LevelWarn
	}
	options := host.Options{Embedder: w.embedder, Sampled: need.Sampled, Log: b.Logger()}
	if local, ok := w.embedder.(*model.Local); ok {
		options.Embedder = &lazyModel{Local: local, warn: warn, command: ctx}
	}
	if w.multilingual = b.NewMultilingual(); w.multilingual != nil && need.Vectors {
		options.Multilingual = &lazyModel{Local: w.multilingual, warn: warn, command: ctx}
	}
	if need.Revokes {
		if options.Tokens.File, err = b.existingTokens(); err != nil {
			return nil, err
		}
	}
	if need.Audits || need.Revokes {
		if options.Tokens.Shared, err = b.OpenShared(); err != nil {
			return nil, err
		}
	}
	if need.Reranks {
		if options.Reranker, err = b.NewReranker(); err != nil {
			return nil, err
		}
	}
	if options.Reranker != nil { // A command waits for all of a download, which would end with it.
		if err := options.Reranker.Load(ctx); err != nil {
			return nil, err
		}
	}
	if w.Service, err = b.newService([]config.Store{settings}, w.Judge, options); err != nil {
		return nil, err
	}
	w.Client = w.Service.As(*cmp.Or(need.Caller, new(memory.Admin())), settings.Name)
	return w, nil
}
