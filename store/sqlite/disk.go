package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	codes "modernc.org/sqlite/lib"

	"github.com/memweir/memweir/store"
)

const (
	// leastRoom is what SQLite needs to start a log and its index.
	leastRoom = 64 << 10
	// refusalLife is how long a refused write counts against the disk. Without an end, a
	// worker that gets no more writes, because its health is bad, would never recover.
	refusalLife = time.Minute
)

// A refusal is a write that the disk had no room for.
type refusal struct {
	at   time.Time
	room uint64 // what there was then
}

// CheckDisk implements store.DiskChecker.
func (c *Conn) CheckDisk() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil && readOnlyPlace(c.path) {
		return store.ErrDiskReadOnly
	}
	room := roomFor(c.path)
	if room < leastRoom || time.Since(c.refused.at) < refusalLife && room <= c.refused.room+leastRoom {
		return store.ErrDiskFull
	}
	return nil
}

func (c *Conn) noteWrite(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.refused = refusal{}
	} else if errors.Is(err, store.ErrDiskFull) {
		c.refused = refusal{at: time.Now(), room: roomFor(c.path)}
	}
}

// resolved returns the file that a link leads to, beside which SQLite puts the log.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// readOnlyPlace reports whether permissions or the mount keep a new connection from writing.
func readOnlyPlace(path string) bool {
	path = resolved(path)
	return slices.ContainsFunc([]string{path, path + "-wal", path + "-shm"}, func(file string) bool {
		if _, err := os.Stat(file); err != nil {
			file = filepath.Dir(file)
		}
		return !writable(file)
	})
}

// roomFor returns by how many bytes the database's log can grow.
func roomFor(path string) uint64 {
	const plenty = 1 << 60
	path = resolved(path)
	limit := largestFile()
	if log, err := os.Stat(path + "-wal"); err == nil {
		limit -= min(limit, uint64(log.Size()))
	}
	return min(freeBytes(filepath.Dir(path)), limit, plenty)
}

// diskFault returns the store error for a failure of SQLite's that the disk explains, or nil.
// SQLite calls most of these an I/O error, and drops the system's reason.
func diskFault(path string, err error) error {
	switch code := resultCode(err); {
	case code == codes.SQLITE_FULL, extendedCode(err) == codes.SQLITE_IOERR_SHMSIZE:
		return store.ErrDiskFull
	case code != codes.SQLITE_IOERR && code != codes.SQLITE_CANTOPEN && code != codes.SQLITE_READONLY:
		return nil
	case readOnlyPlace(path):
		return store.ErrDiskReadOnly
	case code != codes.SQLITE_READONLY && roomFor(path) < leastRoom:
		return store.ErrDiskFull
	}
	return nil
}

func blamesDisk(err error) bool {
	return errors.Is(err, store.ErrDiskFull) || errors.Is(err, store.ErrDiskReadOnly)
}

// classifyWrite is classify for a write, and names the disk where that is the cause.
func classifyWrite(path string, err error) error {
	fault := diskFault(path, err)
	switch {
	case fault == nil:
		return classify(err)
	case resultCode(err) == codes.SQLITE_IOERR && extendedCode(err) != codes.SQLITE_IOERR_WRITE:
		// The commit may be whole in the log, so only the fault's text is kept.
		return fmt.Errorf("%s: %w", fault.Error(), err)
	}
	return fault
}
