package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/memweir/memweir/store"
)

const (
	// In WAL mode only recovery or an exclusive lock holds up a reader.
	readLockWait  = time.Second
	writeLockWait = 5 * time.Second
	readerCount   = 4
)

// A database is an open file.
type database struct {
	*watch
	readers *pool
	writer  *pool // one connection; nil if read-only
}

// openDatabase goes on from an earlier watch, if there is one, so that what happened to the file since is noticed.
func openDatabase(path string, readOnly bool, earlier *watch) (*database, error) {
	info, err := statFile(path)
	if err != nil {
		return nil, err
	}
	// SQLite would open it for reading only, and keep it so after the cause is mended.
	if !readOnly && readOnlyPlace(path) {
		return nil, store.ErrDiskReadOnly
	}
	// SQLite puts the log beside the file that a link leads to.
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", store.ErrUnreadable, err)
	}
	db := &database{watch: &watch{path: path, logPath: target + "-wal", opened: info}}
	if earlier != nil {
		db.opened, db.examined, db.main, db.written = earlier.opened, earlier.examined, earlier.main, earlier.written
	}
	if err := db.connect(target, readOnly); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (db *database) connect(path string, readOnly bool) (err error) {
	reading := "mode=rw&_pragma=query_only(1)"
	if readOnly {
		reading = readOnlyOptions(path)
	}
	if db.logHolder, err = openPool(path, reading, 1, readLockWait); err != nil {
		return err
	}
	// A locked file fails here, after a reader's short wait.
	if err := db.logHolder.touch(); err != nil {
		return err
	}
	if db.readers, err = openPool(path, reading, readerCount, readLockWait); err != nil || readOnly {
		return err
	}
	// secure_delete overwrites purged text, where SQLite would only mark its pages free.
	db.writer, err = openPool(path, "mode=rw&_pragma=synchronous(FULL)&_pragma=secure_delete(1)", 1, writeLockWait)
	if err == nil {
		db.onMoved = db.flushLog
	}
	return err
}

// readOnlyOptions opens a file on a read-only medium as immutable, since SQLite
// could not make its WAL index there. With a log present, someone may be writing.
func readOnlyOptions(path string) string {
	if _, err := os.Stat(path + "-wal"); err != nil && !writable(filepath.Dir(path)) {
		return "immutable=1"
	}
	return "mode=ro"
}

func (db *database) run(ctx context.Context, statement store.Statement) ([][]string, error) {
	switch {
	case !statement.Write:
		return db.readers.run(ctx, statement)
	case db.writer == nil:
		return nil, store.ErrReadOnly
	}
	return db.writer.run(ctx, statement)
}

// flushLog moves the log into the file that we hold open. So a file that was
// renamed keeps every write, and the one now at its path is not mixed with our log.
func (db *database) flushLog() {
	_, _ = db.writer.Exec("PRAGMA wal_checkpoint(TRUNCATE)") // the store fails from here on either way
}

func (db *database) close() (err error) {
	if db.writer != nil && db.mustStayOpen() {
		return nil
	}
	for _, p := range []*pool{db.readers, db.logHolder, db.writer} {
		if p != nil {
			err = errors.Join(err, p.Close())
		}
	}
	return err
}

// A pool is connections with their prepared statements.
type pool struct {
	*sql.DB
	prepared sync.Map // SQL text to *sql.Stmt
}

func openPool(path, options string, size int, lockWait time.Duration) (*pool, error) {
	db, err := sql.Open("sqlite", fmt.Sprintf("%s?_pragma=busy_timeout(%d)&%s", fileURL(path), lockWait.Milliseconds(), options))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	// Connecting now makes the pool hold this file, and no later one at the path.
	if err := db.Ping(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &pool{DB: db}, nil
}

// touch reads the file, and with that joins its log.
func (p *pool) touch() error {
	_, err := p.Exec("PRAGMA schema_version")
	return err
}

func (p *pool) run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if len(statement.Args) == 0 {
		return readRows(p.QueryContext(ctx, statement.SQL))
	}
	prepared, err := p.prepare(ctx, statement.SQL)
	if err != nil {
		return nil, err
	}
	args := make([]any, len(statement.Args))
	for i, arg := range statement.Args {
		args[i] = arg
	}
	return readRows(prepared.QueryContext(ctx, args...))
}

func (p *pool) prepare(ctx context.Context, text string) (*sql.Stmt, error) {
	known, ok := p.prepared.Load(text)
	if !ok {
		prepared, err := p.PrepareContext(ctx, text)
		if err != nil {
			return nil, err
		}
		known, _ = p.prepared.LoadOrStore(text, prepared)
	}
	return known.(*sql.Stmt), nil
}

func fileURL(path string) string {
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed // a Windows drive
	}
	return (&url.URL{Scheme: "file", Path: slashed}).String()
}
