package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
	"github.com/memweir/memweir/wasm"
)

// pathEscaper keeps a path's own characters from being read as a URL's.
var pathEscaper = strings.NewReplacer("%", "%25", "?", "%3F")

// openStore neither creates nor contacts anything.
func openStore(settings config.Store) (*store.Store, error) {
	location := settings.URL
	if settings.BuiltIn {
		if location == "" {
			return nil, config.ErrNoDataDir
		}
		location = "file:" + pathEscaper.Replace(location)
	}
	st, err := dial.Open(location, dial.Options{D1Token: settings.Token, LibSQLToken: settings.Token, D1RequestsPerSecond: settings.D1RequestsPerSecond})
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_DATABASES", Err: fmt.Errorf("store %q: %w", settings.Name, err)}
	}
	return st, nil
}

// newService opens the stores, under the rules that the settings give. It takes the embedder, the
// reranker, the log and the observer from parts. judge may be nil.
func newService(cfg config.Config, stores []config.Store, judge *model.Judge, parts service.Options) (*service.Service, error) {
	judges, err := newJudges(cfg.Judge, judge)
	if err != nil {
		return nil, err
	}
	options := service.Options{
		Embedder: parts.Embedder, Reranker: parts.Reranker, Judges: judges, DefaultProject: cfg.Project, Tags: cfg.Tags, AllowTTL: cfg.AllowTTL,
		MaxInflight: cfg.MaxInflight, CacheBytes: cfg.CacheBytes, ImportLease: cfg.ImportLease, Log: parts.Log, Observer: parts.Observer,
		Sandbox: wasm.Options{CacheDir: cfg.CompileCacheDir},
	}
	for _, settings := range stores {
		st, err := openStore(settings)
		if err != nil {
			return nil, errors.Join(err, service.New(options).Close())
		}
		options.Stores = append(options.Stores, service.StoreOptions{
			Name: settings.Name, Store: st, Projects: settings.Projects, MaxStaleness: settings.MaxStaleness,
		})
	}
	return service.New(options), nil
}
