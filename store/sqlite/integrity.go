package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/memweir/memweir/store"
)

// Inspect implements store.Inspectable.
func (c *Conn) Inspect() store.FileConn { return Inspect(c.path) }

// Inspect returns a connection that only reads the SQLite file at the absolute path, whoever wrote it.
func Inspect(path string) store.FileConn { return inspector(path) }

// An inspector opens its file anew for each statement.
type inspector string

func (i inspector) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if statement.Write {
		return nil, store.ErrReadOnly
	}
	return readUntouched(ctx, string(i), "mode=ro", statement)
}

// readUntouched reads a file whose log holds nothing as immutable, since even a read-only connection would leave
// a -wal and a -shm file beside it. If a writer comes meanwhile, it reads again under locks, with the given options.
func readUntouched(ctx context.Context, file, locking string, statement store.Statement) ([][]string, error) {
	before, err := statFile(file)
	if err != nil {
		return nil, err
	}
	path, err := filepath.EvalSymlinks(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", store.ErrUnreadable, err)
	}
	for range 3 {
		if hasLogged(path) {
			break
		}
		rows, failure := runOnce(ctx, path, "mode=ro&immutable=1", statement)
		after, err := statFile(path)
		if err != nil {
			return nil, err
		}
		if unchanged(before, after) && !hasLogged(path) {
			return rows, failure
		}
		before = after
	}
	return runOnce(ctx, path, locking, statement)
}

// hasLogged reports whether a log beside the file holds anything.
func hasLogged(path string) bool {
	return slices.ContainsFunc([]string{"-wal", "-journal"}, func(suffix string) bool {
		info, err := os.Stat(path + suffix)
		return err == nil && info.Size() > 0
	})
}

func unchanged(before, after fs.FileInfo) bool {
	return before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

func runOnce(ctx context.Context, path, options string, statement store.Statement) ([][]string, error) {
	db, err := openPool(path, options, 1, writeLockWait)
	if err != nil {
		return nil, classify(err)
	}
	defer db.Close()
	rows, err := db.run(ctx, statement)
	return rows, classify(err)
}

// Integrity implements store.FileConn, with SQLite's first few findings.
func (i inspector) Integrity(ctx context.Context) ([]string, error) {
	rows, err := i.Run(ctx, store.Statement{SQL: "PRAGMA integrity_check(5)"})
	if errors.Is(err, store.ErrDamaged) {
		return []string{err.Error()}, nil
	}
	return slices.DeleteFunc(slices.Concat(rows...), func(finding string) bool { return finding == "ok" }), err
}

func (inspector) Close() error { return nil }
