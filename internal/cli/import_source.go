package cli

import (
	"context"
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
		return transfer.OpenFolder(ctx, c.File)
	case transfer.IsSQLite(c.File):
		return transfer.OpenSQLite(ctx, c.File)
	case strings.Contains(c.File, "://"):
		return c.openRemote(ctx, in)
	}
	return c.openStream(ctx, in.stdin)
}

func (c *importCmd) openRemote(ctx context.Context, in *invocation) (*transfer.File, error) {
	settings, withheld, err := config.ImportSource(c.File, in.getenv)
	var file *transfer.File
	if err == nil {
		file, err = c.readRemote(ctx, settings)
	}
	if err != nil && withheld && settings.Token == "" {
		return nil, fmt.Errorf("%w\nMEMWEIR_D1_TOKEN is for a store on another host, and was not sent; set MEMWEIR_D1_TOKEN_IMPORT", err)
	}
	return file, err
}

func (c *importCmd) readRemote(ctx context.Context, settings config.Store) (*transfer.File, error) {
	reader, err := dial.OpenReader(c.File, dial.Options{D1Token: settings.Token, D1RequestsPerSecond: settings.D1RequestsPerSecond})
	if err != nil {
		return nil, usageError{fmt.Errorf("the database to import: %w", err)}
	}
	defer reader.Close()
	return transfer.OpenDatabase(ctx, reader.Query)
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
