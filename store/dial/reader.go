package dial

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/store"
)

const (
	readAttempts = 7
	readTimeout  = 2 * store.DefaultTimeout
	firstPause   = 100 * time.Millisecond
)

// A Reader queries a D1 database that need not be a store. It sends no write.
type Reader struct{ conn store.Conn }

// OpenReader returns a reader of the D1 database at the URL. It contacts nothing, and its errors do not repeat the URL.
func OpenReader(location string, options Options) (*Reader, error) {
	scheme, address, _ := strings.Cut(strings.TrimSuffix(location, "?mode=ro"), "://")
	if tokenSettings[scheme] != d1Setting {
		return nil, errors.New("only a d1://, d1+https:// or d1+http:// URL is read in place; give anything else as a file")
	}
	conn, err := connectRemote(scheme, address, options)
	if err != nil {
		return nil, err
	}
	return &Reader{conn}, nil
}

// Query returns a statement's rows as text, with "" for NULL. It retries for a few seconds, unless the database refuses.
func (r *Reader) Query(ctx context.Context, sql string) ([][]string, error) {
	pauses := retry.WithMaxRetries(readAttempts-1, retry.NewExponential(firstPause))
	rows, err := retry.DoValue(ctx, pauses, func(ctx context.Context) ([][]string, error) {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		rows, err := r.conn.Run(ctx, store.Statement{SQL: sql})
		if errors.Is(err, store.ErrRefused) {
			return nil, err
		}
		return rows, retry.RetryableError(err)
	})
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return rows, err
}

// Close releases the connection.
func (r *Reader) Close() error { return r.conn.Close() }
