// Package sqlite carries a store's statements to a SQLite file, which several processes may share.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sethvargo/go-retry"
	codes "modernc.org/sqlite/lib"

	"github.com/memweir/memweir/store"
)

// A Conn is a store.Conn to one file. It opens the file at the first statement that finds it there,
// and closes it while it is idle.
type Conn struct {
	path     string
	readOnly bool

	mu      sync.Mutex // guards the fields below
	file    *database  // nil while it is not open
	earlier *watch     // of the file when it was last open
	users   int        // statements running on file
	idle    *time.Timer
	refused refusal // the last write, if the disk had no room for it
	closed  bool
}

// New returns the connection to the file at the absolute path. It touches nothing.
func New(path string, readOnly bool) *Conn { return &Conn{path: path, readOnly: readOnly} }

// Run implements store.Conn. A write counts only if, afterwards, the file that took it is still the one at the path.
func (c *Conn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	file, err := c.acquire()
	if blamesDisk(err) && !statement.Write {
		return c.readUnopened(ctx, statement, err)
	}
	if err != nil {
		return nil, err
	}
	defer c.release()
	if err := file.checkInPlace(); err != nil {
		return nil, err
	}
	rows, err := file.run(ctx, statement)
	if !statement.Write {
		return rows, classify(err)
	}
	if err == nil {
		err = file.confirmWrite()
	}
	err = classifyWrite(c.path, err)
	c.noteWrite(err)
	return rows, err
}

// acquire returns the open database, which the caller must release.
func (c *Conn) acquire() (*database, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, fmt.Errorf("%w: the store is closed", store.ErrRefused)
	}
	if c.file == nil {
		file, err := openDatabase(c.path, c.readOnly, c.earlier)
		if err != nil {
			return nil, cmp.Or(diskFault(c.path, err), classify(err))
		}
		c.file = file
	}
	c.users++
	return c.file, nil
}

// readUnopened reads a file whose disk keeps it from being opened as usual. It holds the lock, because
// a connection that opened meanwhile would share this one's read-only index of the log, and keep it.
func (c *Conn) readUnopened(ctx context.Context, statement store.Statement, fault error) ([][]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	rows, err := readUntouched(ctx, c.path, "mode=ro&readonly_shm=1", statement)
	if code := resultCode(err); code == codes.SQLITE_CANTOPEN && hasLogged(resolved(c.path)) || code == codes.SQLITE_IOERR || code == codes.SQLITE_READONLY {
		return nil, fault
	}
	return rows, err
}

// Create implements store.Creator: it makes the file, private to the user and in WAL mode.
func (c *Conn) Create(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	// Only a new file is opened here: closing a descriptor drops the process's locks on that file.
	created, err := os.OpenFile(c.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = created.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// SQLite does not wait for the lock that a change of journal mode needs.
	deadline := time.Now().Add(writeLockWait)
	err = retry.Constant(ctx, 10*time.Millisecond, func(ctx context.Context) error {
		_, err := c.Run(ctx, store.Statement{SQL: "PRAGMA journal_mode = WAL", Write: true})
		if errors.Is(err, store.ErrLocked) && time.Now().Before(deadline) {
			return retry.RetryableError(err)
		}
		return err
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Scrub implements store.Scrubber. Together with secure_delete, it leaves no overwritten row in the files.
func (c *Conn) Scrub(ctx context.Context) error {
	rows, err := c.Run(ctx, store.Statement{SQL: "PRAGMA wal_checkpoint(TRUNCATE)", Write: true})
	if err == nil && len(rows) > 0 && rows[0][0] != "0" {
		return store.ErrLocked
	}
	return err
}

// Close implements store.Conn.
func (c *Conn) Close() error {
	defer recent.Remove(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.idle != nil {
		c.idle.Stop()
	}
	wasOpen := c.file != nil && !c.closed
	c.closed = true
	if !wasOpen {
		return nil
	}
	return c.file.close()
}

func readRows(rows *sql.Rows, err error) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var result [][]string
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		result = append(result, row)
	}
	return result, errors.Join(rows.Err(), rows.Close())
}
