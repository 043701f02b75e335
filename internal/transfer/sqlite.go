package transfer

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/memweir/memweir/internal/memory"
)

const (
	sqliteMagic       = "SQLite format 3\x00"
	sqliteHeaderBytes = 19 // up to the byte that gives the journal mode
	// immutable has SQLite take no lock, and make no file beside the database.
	immutable = "immutable=1"
)

func inWALMode(header []byte) bool {
	return len(header) == sqliteHeaderBytes && header[sqliteHeaderBytes-1] == 2
}

// fileHeader is nil unless the path is a regular file's: reading a pipe would use it up.
func fileHeader(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	header, _ := io.ReadAll(io.LimitReader(file, sqliteHeaderBytes)) // whoever reads on meets the error
	return header
}

// IsSQLite reports whether the path names a file for OpenSQLite.
func IsSQLite(path string) bool { return bytes.HasPrefix(fileHeader(path), []byte(sqliteMagic)) }

// OpenSQLite reads a memora database as of one commit, with what its write-ahead log holds. It may be in use, and is not changed.
func OpenSQLite(ctx context.Context, path string) (*File, error) {
	path, err := filepath.EvalSymlinks(path) // the log is beside the file itself
	if err != nil {
		return nil, err
	}
	before, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path + "-wal"); err == nil || !inWALMode(fileHeader(path)) {
		return readSQLite(ctx, path, "mode=ro")
	}
	// Nobody has it open, and a reader that took locks would leave an empty log behind.
	file, err := readSQLite(ctx, path, immutable)
	if after, statErr := os.Stat(path); statErr == nil && after.ModTime().Equal(before.ModTime()) {
		return file, err
	}
	if err == nil {
		_ = file.Close()
	}
	return readSQLite(ctx, path, "mode=ro")
}

func openSQLiteCopy(in io.Reader, walMode bool) (*File, error) {
	copied, err := newSpool(true)
	if err != nil {
		return nil, err
	}
	defer func() { _ = copied.close() }() // only a temporary copy
	if _, err := io.Copy(copied, in); err != nil {
		return nil, err
	}
	file, err := readSQLite(context.Background(), copied.file.Name(), immutable)
	if err == nil && walMode {
		file.header.Notes = append(file.header.Notes,
			"This copy lacks any changes that were still in the database's -wal file. `memweir import PATH` reads those too.")
	}
	return file, err
}

func readSQLite(ctx context.Context, path, options string) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options + "&_pragma=busy_timeout(5000)&_pragma=query_only(1)&_pragma=trusted_schema(0)"}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	defer db.Close()
	snapshot, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	defer func() { _ = snapshot.Rollback() }() // it wrote nothing
	return OpenDatabase(ctx, func(ctx context.Context, statement string) ([][]string, error) {
		rows, err := textRows(snapshot.QueryContext(ctx, statement))
		return rows, unreadable(ctx, err)
	})
}

func unreadable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return memory.Invalid("file", "it is a SQLite database that is damaged, cut short or locked (%.200q)", err.Error())
}

func textRows(rows *sql.Rows, err error) (all [][]string, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cell.String
		}
		all = append(all, texts)
	}
	return all, errors.Join(err, rows.Err())
}
