package app

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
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
