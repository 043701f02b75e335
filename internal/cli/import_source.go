package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store/dial"
)

func (c *importCmd) open(ctx context.Context, in *invocation) (*transfer.File, error) {
	switch {
	case c.File == "-":
	case isDir(c.File):
		return nil, usageError{fmt.Errorf("%s is a directory; name one file in it", c.File)}
	case transfer.IsSQLite(c.File):
		return transfer.OpenSQLite(ctx, c.File)
	case strings.Contains(c.File, "://"):
		return c.openRemote(ctx, in)
	}
	return c.openStream(ctx, in.stdin)
}

func (c *importCmd) openRemote(ctx context.Context, in *invocation) (*transfer.File, error) {
	settings, err := sourceSettings(c.File, in.getenv)
	if err != nil {
		return nil, err
	}
	reader, err := dial.OpenReader(c.File, dial.Options{D1Token: settings.Token, D1RequestsPerSecond: settings.D1RequestsPerSecond})
	if err != nil {
		return nil, usageError{fmt.Errorf("the database to import: %w", err)}
	}
	defer reader.Close()
	return transfer.OpenDatabase(ctx, reader.Query)
}

// sourceSettings gives the URL the credentials that a store named "import" would get.
func sourceSettings(location string, getenv func(string) string) (config.Store, error) {
	databases, err := json.Marshal(map[string]string{"import": location})
	if err != nil {
		return config.Store{}, err
	}
	cfg, err := config.Load(func(name string) string {
		switch {
		case name == "MEMWEIR_DATABASES":
			return string(databases)
		case strings.HasPrefix(name, "MEMWEIR_D1_"), strings.HasPrefix(name, "CLOUDFLARE_"):
			return getenv(name)
		}
		return ""
	}, config.Flags{})
	if err != nil {
		return config.Store{}, err
	}
	return cfg.Store("import")
}

// openStream gives up when ctx ends, which a read from a terminal or a pipe would not notice.
func (c *importCmd) openStream(ctx context.Context, stdin io.Reader) (*transfer.File, error) {
	pipe, feed := io.Pipe()
	defer pipe.Close()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	go func() { feed.CloseWithError(c.copyInput(feed, stdin)) }()
	return transfer.Options{DateOrder: c.DateOrder}.Open(pipe)
}

func (c *importCmd) copyInput(to io.Writer, from io.Reader) error {
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return usageError{err}
		}
		defer file.Close()
		from = file
	}
	if _, err := io.Copy(to, from); err != nil {
		return usageError{err}
	}
	return nil
}
