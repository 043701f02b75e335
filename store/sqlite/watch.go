package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	codes "modernc.org/sqlite/lib"

	"github.com/memweir/memweir/store"
)

// A watch notices that an open database was removed, replaced or overwritten.
// SQLite would go on acknowledging writes that nobody can read again.
type watch struct {
	path    string
	opened  fs.FileInfo
	onMoved func() // may be nil

	mu       sync.Mutex  // guards the fields below
	log      fs.FileInfo // the WAL file, once seen
	examined fs.FileInfo // the file when identity was read
	identity identity
	fault    error // final: only a new process can open what is at the path now
}

// identity is what the main file says, leaving the log aside. Its seq only grows.
type identity struct {
	store string
	seq   int64
}

func statFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: %s", store.ErrMissing, path)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", store.ErrUnreadable, err)
	case info.IsDir():
		return nil, fmt.Errorf("%w: %s is a directory", store.ErrUnreadable, path)
	}
	return info, nil
}

func (w *watch) checkInPlace() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	info, err := statFile(w.path)
	if errors.Is(err, store.ErrMissing) || err == nil && !os.SameFile(info, w.opened) {
		if w.fault == nil && w.onMoved != nil {
			w.onMoved()
		}
		w.fault = faultOf("its file was replaced")
	}
	switch {
	case err != nil:
		return err
	case w.fault != nil:
	case w.logRemoved():
		w.fault = faultOf("its -wal file was removed")
		if w.onMoved != nil {
			w.onMoved()
		}
	case w.overwritten(info):
		w.fault = faultOf("its file was overwritten")
	}
	return w.fault
}

func faultOf(what string) error {
	return fmt.Errorf("%w: %s while in use; restart memweir", store.ErrDamaged, what)
}

// logRemoved relies on SQLite keeping the log for as long as a connection is open.
func (w *watch) logRemoved() bool {
	info, err := os.Stat(w.path + "-wal")
	if w.log == nil {
		w.log = info
		return false
	}
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, w.log)
}

// overwritten tells a copy made over the file from a checkpoint, which changes it too.
func (w *watch) overwritten(info fs.FileInfo) bool {
	if w.examined != nil && info.Size() == w.examined.Size() && info.ModTime().Equal(w.examined.ModTime()) {
		return false
	}
	now, err := readIdentity(w.path)
	switch code := resultCode(err); {
	case code == codes.SQLITE_NOTADB:
		return w.examined != nil
	case err != nil && code != codes.SQLITE_ERROR && !errors.Is(err, sql.ErrNoRows):
		return false // in the middle of a checkpoint; look again next time
	}
	before := w.identity
	w.examined, w.identity = info, now
	return before.store != "" && (now.store != before.store || now.seq < before.seq)
}

func readIdentity(path string) (id identity, err error) {
	db, err := sql.Open("sqlite", fileURL(path)+"?mode=ro&immutable=1")
	if err != nil {
		return id, err
	}
	defer db.Close()
	err = db.QueryRow(store.IdentitySQL).Scan(&id.store, &id.seq)
	return id, err
}
