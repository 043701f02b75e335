package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
)

// pathEscaper keeps a path's own characters from being read as a URL's.
var pathEscaper = strings.NewReplacer("%", "%25", "?", "%3F")

// OpenStore neither creates nor contacts anything.
func OpenStore(settings config.Store) (*store.Store, error) {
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

// migrateBuiltIn brings the built-in store to this binary's format, so that an upgrade stops no agent.
// Any other store may be shared with older binaries, and waits for init.
func migrateBuiltIn(ctx context.Context, settings config.Store, log *slog.Logger) error {
	if !settings.BuiltIn {
		return nil
	}
	st, err := OpenStore(settings)
	if err != nil {
		return err
	}
	copyPath, err := st.MigrateFile(ctx, settings.URL)
	if copyPath != "" {
		log.Warn("copied the store before migrating it; delete the copy once it is not needed", "copy", copyPath)
	}
	if err != nil {
		err = fmt.Errorf("migrate the store %s: %w", settings.Name, err)
		if _, refusal := st.Head(ctx); refusal == nil {
			err = unmigratedError{err}
		}
	}
	return errors.Join(err, st.Close())
}

// An unmigratedError is a failed migration of a store that can be served as it is.
type unmigratedError struct{ error }

func (e unmigratedError) Unwrap() error { return e.error }

// unlessServable makes a warning of an unmigratedError, so that a full disk or a read-only folder stops no read.
func unlessServable(err error, log *slog.Logger) error {
	if !errors.As(err, new(unmigratedError)) {
		return err
	}
	log.Warn("using the store in its older format", "error", err)
	return nil
}

// initBuiltIn is InitStore for a command that was not asked to migrate.
func initBuiltIn(ctx context.Context, settings config.Store, log *slog.Logger) error {
	if !settings.BuiltIn {
		return nil
	}
	_, err := InitStore(ctx, settings, log)
	return unlessServable(err, log)
}

// HasOlderFormat reports whether InitStore would migrate the store. It is false for one that cannot be read.
func HasOlderFormat(ctx context.Context, settings config.Store) bool {
	st, err := OpenStore(settings)
	if err != nil {
		return false
	}
	defer st.Close()
	head, err := st.Head(ctx)
	return !st.ReadOnly() && (head.OlderFormat != 0 || errors.Is(err, store.ErrOlderSchema))
}

// InitStore creates a store, or migrates it.
func InitStore(ctx context.Context, settings config.Store, log *slog.Logger) (created bool, err error) {
	if err := migrateBuiltIn(ctx, settings, log); err != nil {
		return false, err
	}
	st, err := OpenStore(settings)
	if err != nil {
		return false, err
	}
	created, err = st.Init(ctx)
	if err = errors.Join(err, st.Close()); err != nil {
		return false, fmt.Errorf("set up the store %s: %w", settings.Name, err)
	}
	return created, nil
}

// prepareStore creates the built-in store for a write, and probes any other. It waits only briefly for an answer.
func prepareStore(ctx context.Context, svc *service.Service, settings config.Store, writes bool, log *slog.Logger) (answered bool, err error) {
	if writes && settings.BuiltIn {
		return true, initBuiltIn(ctx, settings, log)
	}
	health, err := api.GetHealth.Call(ctx, svc.As(memory.Admin(), settings.Name), api.None{})
	if err != nil {
		return false, err
	}
	return health.Status != api.StatusDegraded, ExplainMissing(settings, health.Cause)
}

// ExplainMissing tells how to get the store, if err says that it is not there.
func ExplainMissing(settings config.Store, err error) error {
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) {
		return MissingStoreError{settings, err}
	}
	return err
}

// A MissingStoreError says how to get a store that is not there.
type MissingStoreError struct {
	Store config.Store
	cause error
}

// Unwrap returns the store's own error.
func (e MissingStoreError) Unwrap() error { return e.cause }

func (e MissingStoreError) Error() string {
	if e.Store.BuiltIn {
		return fmt.Sprintf("there is no store yet at %s; `memweir absorb \"A first fact\"` or `memweir serve` creates it", e.Store.URL)
	}
	return fmt.Sprintf("the store %[1]s does not exist yet; check its URL in MEMWEIR_DATABASES, "+
		"or create it, in an empty database, with `memweir init --store %[1]s`", e.Store.Name)
}
