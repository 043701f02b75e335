package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
)

// OpenTokens makes the tokens file, with a first admin token, if there is none.
func (b Builder) OpenTokens() (table *auth.Table, err error) {
	if b.TokensFile == "" {
		return nil, config.ErrNoDataDir
	}
	grant := auth.Grant{Stores: config.StoreNames(b.Stores), Role: memory.RoleAdmin, Label: "admin"}
	created, err := auth.Bootstrap(b.TokensFile, b.FirstTokenPath(), grant)
	if created {
		b.Logger().Info("made the first admin token", "path", b.FirstTokenPath())
	}
	if err == nil {
		table, err = auth.Open(b.TokensFile, b.Logger())
	}
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_API_TOKENS_FILE", Err: err}
	}
	return table, nil
}

// FirstTokenPath is where the first admin token is kept. Each tokens file has
// its own, so that making one never overwrites the only copy of another.
func (b Builder) FirstTokenPath() string {
	switch {
	case b.DataDir == "":
		return b.TokensFile + ".admin-token"
	case b.TokensFile == filepath.Join(b.DataDir, config.TokensFileName):
		return filepath.Join(b.DataDir, "admin.token")
	}
	return filepath.Join(b.DataDir, fmt.Sprintf("admin-%.4x.token", sha256.Sum256([]byte(b.TokensFile))))
}

// OpenShared returns nil if there is no auth store. It contacts nothing, and the caller must call Close.
func (b Builder) OpenShared() (*auth.Shared, error) {
	if b.Team.AuthStore == "" {
		return nil, nil
	}
	settings, err := b.Store(b.Team.AuthStore)
	if err != nil {
		return nil, err
	}
	db, err := OpenStore(settings)
	if err != nil {
		return nil, err
	}
	return auth.NewShared(db, b.Logger()), nil
}

// existingTokens returns nil if there is no tokens file.
func (b Builder) existingTokens() (table *auth.Table, err error) {
	if b.TokensFile != "" {
		if table, err = auth.Open(b.TokensFile, nil); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return table, err
}

// WithTokens gives a command the tokens that a server here would take. It makes no tokens file.
func (b Builder) WithTokens(ctx context.Context, work func(auth.Directory) error) (err error) {
	var tokens auth.Directory
	if tokens.File, err = b.existingTokens(); err != nil {
		return err
	}
	b.Log.Level = max(b.Log.Level, slog.LevelWarn) // A command's result says what a server would log.
	if tokens.Shared, err = b.OpenShared(); err != nil {
		return err
	}
	if tokens.Shared == nil {
		return work(tokens)
	}
	defer func() { err = errors.Join(err, tokens.Shared.Close()) }()
	settings, _ := b.Store(b.Team.AuthStore) // it has just been opened
	if err := initBuiltIn(ctx, settings, b.Logger()); err != nil {
		return err
	}
	if err = work(tokens); api.CodeOf(err) == api.StoreUnavailable && errors.Unwrap(err) != nil {
		err = &api.Error{Code: api.StoreUnavailable, Message: errors.Unwrap(err).Error(), Cause: err} // No server's log has the cause.
	}
	return ExplainMissing(settings, err)
}

// NewProvider returns nil if OAuth is off.
func (b Builder) NewProvider(w *Worker) *oauth.Provider {
	if !b.Team.OAuth() {
		return nil
	}
	return &oauth.Provider{
		PublicURL: b.Team.PublicURL, Tokens: w.Tokens, DefaultStore: w.DefaultStore(),
		AccessLife: b.Team.AccessTokenLife, Documents: oauth.NewDocuments(oauth.Network{}),
	}
}

// SweepAuthStore removes what has ended in the auth store, now and hourly, until ctx ends.
func (w *Worker) SweepAuthStore(ctx context.Context) {
	for shared := w.Tokens.Shared; shared != nil && !shared.DB().ReadOnly(); {
		if err := errors.Join(shared.Sweep(ctx), oauth.SweepClients(ctx, shared.DB())); err != nil && ctx.Err() == nil {
			w.Log.Warn("could not sweep the auth store", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
