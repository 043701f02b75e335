// Package app builds a running memweir from its settings: a Worker for serve and mcp, and a Workspace for one command.
package app

import (
	"errors"
	"io"
	"log/slog"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/wasm"
)

// A Builder makes the parts that the settings describe.
type Builder struct {
	config.Config
	// Stderr gets the log, and the progress of downloads.
	Stderr io.Writer
}

// Logger returns the configured log.
func (b Builder) Logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: b.Log.Level}
	if b.Log.JSON {
		return slog.New(slog.NewJSONHandler(b.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(b.Stderr, options))
}

// newService opens the stores, under the rules that the settings give. It takes the embedder, the
// reranker, the log and the observer from options. judge may be nil.
func (b Builder) newService(stores []config.Store, judge *model.Judge, options host.Options) (_ *service.Service, err error) {
	if options.Judges, err = b.Judges(judge); err != nil {
		return nil, err
	}
	if options.LLM, options.StrongLLM, err = b.llms(options.Judges); err != nil {
		return nil, err
	}
	options.EnrichWrites, options.EnrichTags = b.Enrichment.Writes, b.Enrichment.Tags
	options.DefaultProject, options.Tags, options.AllowTTL = b.Project, b.Tags, b.AllowTTL
	options.MaxInflight, options.CacheBytes, options.ImportLease = b.MaxInflight, b.CacheBytes, b.ImportLease
	options.ExpiryAlert, options.OnExpiryAlert = b.Team.ExpiryAlert, b.callExpiryWebhook
	options.Sandbox = wasm.Options{CacheDir: b.CompileCacheDir}
	for _, settings := range stores {
		st, err := OpenStore(settings)
		if err != nil {
			return nil, errors.Join(err, service.New(options).Close())
		}
		options.Stores = append(options.Stores, host.StoreOptions{
			Name: settings.Name, Store: st, Projects: settings.Projects, MaxStaleness: settings.MaxStaleness,
			SnapshotFolder: host.SnapshotFolder{Dir: b.SnapshotDir, Location: settings.Location(), Unused: b.NoSnapshotFiles},
		})
	}
	return service.New(options), nil
}
