package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	codes "modernc.org/sqlite/lib"

	"github.com/memweir/memweir/store"
)

// clockStep is how close together two changes of a file can be and get the same time.
const clockStep = 20 * time.Millisecond

// A watch notices that an open database was removed, replaced or overwritten.
// SQLite would go on acknowledging writes that nobody can read again.
type watch struct {
	path    string
	logPath string
	opened  fs.FileInfo
	// logHolder is a connection that is never interrupted, so never replaced. Once it
	// has read through the log, SQLite keeps that file.
	logHolder *pool
	onMoved   func() // may be nil

	mu        sync.Mutex  // guards the fields below
	log       fs.FileInfo // the WAL file, once logHolder has it open
	examined  fs.FileInfo // the file when main was read
	settled   bool        // whether a change since then must show in the file's time
	main      identity    // of the file, leaving the log aside
	written   identity    // of the store, after our last write
	abandoned bool        // the file was overwritten
	fault     error       // final: only a new process can open what is at the path now
}

// An identity is a store at one commit.
type identity struct {
	store  string
	seq    int64
	logged bool // in WAL mode, which a compacted copy is not
}

// follows reports whether writing alone can lead from earlier to id.
func (id identity) follows(earlier identity) bool {
	return earlier.store == "" || id.store == earlier.store && id.seq >= earlier.seq && (id.logged || !earlier.logged)
}

func statFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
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
	switch {
	case w.fault != nil:
	case errors.Is(err, store.ErrMissing) || err == nil && !os.SameFile(info, w.opened):
		w.moved("its file was replaced")
	case err != nil:
	case w.overwritten(info):
		w.fault, w.abandoned = faultOf("its file was overwritten"), true
		w.setLogAside()
	case w.logRemoved():
		w.moved("its -wal file was removed")
	}
	if err != nil {
		return err
	}
	return w.fault
}

// confirmWrite checks that a write went to the file at the path, and notes how far the store has come.
func (w *watch) confirmWrite() error {
	if err := w.checkInPlace(); err != nil {
		// Only the text is kept: the write was applied, and a renamed file has it.
		return errors.New(err.Error())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var now identity
	if w.logHolder.QueryRow(store.IdentitySQL).Scan(&now.store, &now.seq) == nil && now.follows(w.written) {
		w.written = now
	}
	return nil
}

func (w *watch) moved(what string) {
	if w.fault = faultOf(what); w.onMoved != nil {
		w.onMoved()
	}
}

// setLogAside keeps SQLite from applying the old database's log to the one copied over it.
func (w *watch) setLogAside() {
	if info, err := os.Stat(w.logPath); err != nil || w.log == nil || !os.SameFile(info, w.log) {
		return
	}
	// Failing that, the store is no worse off than SQLite alone would leave it.
	if os.Rename(w.logPath, fmt.Sprintf("%s.orphaned-%d", w.logPath, time.Now().Unix())) == nil {
		_ = os.Remove(strings.TrimSuffix(w.logPath, "-wal") + "-shm")
	}
}

// mustStayOpen reports whether closing would write the old log into an overwritten file.
func (w *watch) mustStayOpen() bool {
	_ = w.checkInPlace() // for what it does about a fault
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.abandoned
}

func faultOf(what string) error {
	return fmt.Errorf("%w: %s while in use; restart memweir", store.ErrDamaged, what)
}

func (w *watch) logRemoved() bool {
	info, err := os.Stat(w.logPath)
	if w.log != nil {
		return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, w.log)
	}
	// Until we hold it, the log goes when the last other process closes the file.
	if err == nil && w.logHolder.touch() == nil {
		w.log, _ = os.Stat(w.logPath)
	}
	return false
}

// overwritten tells a copy made over the file from a checkpoint, which changes it too.
func (w *watch) overwritten(info fs.FileInfo) bool {
	if w.settled && info.Size() == w.examined.Size() && info.ModTime().Equal(w.examined.ModTime()) {
		return false
	}
	settled := time.Since(info.ModTime()).Abs() > clockStep
	now, err := readIdentity(w.path, "immutable=1")
	switch code := resultCode(err); {
	case code == codes.SQLITE_NOTADB:
		return w.examined != nil
	case code == codes.SQLITE_CORRUPT && w.examined != nil && info.Size() < w.examined.Size():
		return true // a checkpoint shortens the file only once it is whole
	case err != nil && code != codes.SQLITE_ERROR && !errors.Is(err, sql.ErrNoRows):
		return false // in the middle of a checkpoint; look again next time
	}
	before := w.main
	w.examined, w.settled, w.main = info, settled, now
	return !now.follows(before) || w.lostWrites()
}

// lostWrites asks a new connection, as the open ones may answer from their caches.
func (w *watch) lostWrites() bool {
	if w.main.follows(w.written) {
		return false
	}
	now, err := readIdentity(w.path, "immutable=0")
	return err == nil && !now.follows(w.written)
}

func readIdentity(path, option string) (id identity, err error) {
	db, err := sql.Open("sqlite", fileURL(path)+"?mode=ro&"+option)
	if err != nil {
		return id, err
	}
	defer db.Close()
	// Byte 19 of the header is 2 in WAL mode.
	const logged = `SELECT substr(data, 19, 1) = x'02' FROM sqlite_dbpage WHERE pgno = 1`
	err = db.QueryRow(`SELECT *, (`+logged+`) FROM (`+store.IdentitySQL+`)`).Scan(&id.store, &id.seq, &id.logged)
	return id, err
}
