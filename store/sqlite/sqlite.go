// Package sqlite carries a store's statements to a SQLite file, which several processes may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/memweir/memweir/store"
)

// A Conn is a store.Conn to one file. It opens the file at the first statement that finds it there.
type Conn struct {
	path     string
	readOnly bool

	mu     sync.Mutex // guards the fields below
	file   *database
	closed bool
}

// New returns the connection to the file at the absolute path. It touches nothing.
func New(path string, readOnly bool) *Conn { return &Conn{path: path, readOnly: readOnly} }

// Run implements store.Conn. A write counts only if, afterwards, the file that took it is still the one at the path.
func (c *Conn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	file, err := c.open()
	if err != nil {
		return nil, err
	}
	if err := file.checkInPlace(); err != nil {
		return nil, err
	}
	rows, err := file.run(ctx, statement)
	if err == nil && statement.Write {
		err = file.confirmWrite()
	}
	return rows, classify(err)
}

func (c *Conn) open() (_ *database, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, fmt.Errorf("%w: the store is closed", store.ErrRefused)
	}
	if c.file == nil {
		c.file, err = openDatabase(c.path, c.readOnly)
	}
	return c.file, classify(err)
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
	for deadline := time.Now().Add(writeLockWait); ; time.Sleep(10 * time.Millisecond) {
		_, err := c.Run(ctx, store.Statement{SQL: "PRAGMA journal_mode = WAL", Write: true})
		if !errors.Is(err, store.ErrLocked) || time.Now().After(deadline) {
			return err
		}
	}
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
	c.mu.Lock()
	defer c.mu.Unlock()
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
