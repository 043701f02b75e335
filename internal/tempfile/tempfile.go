// Package tempfile makes temporary files that the next run clears if their process is killed.
// A file in use is locked, and the system ends a lock with its process.
package tempfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandonedAfter is when a file counts as abandoned on a file system without locks.
const abandonedAfter = 24 * time.Hour

var errHeld = errors.New("the file is in use")

// A File is private to the user. It counts as in use until Discard, also after Close.
type File struct {
	*os.File
	unlock func()
}

// Create clears the abandoned files of that prefix in dir, and makes a new one. The caller must Discard it.
func Create(dir, prefix string) (*File, error) {
	Clear(dir, prefix)
	for {
		file, err := os.CreateTemp(dir, prefix)
		if err != nil {
			return nil, err
		}
		unlock, err := lock(file.Name())
		created := &File{File: file, unlock: unlock}
		// Another run's Clear may have taken it before the lock did.
		if _, gone := os.Lstat(file.Name()); !errors.Is(err, errHeld) && !errors.Is(gone, fs.ErrNotExist) {
			return created, nil
		}
		created.Discard()
	}
}

// Discard closes the file, and removes it unless it has been renamed.
func (f *File) Discard() {
	_ = f.Close() // it may be closed already
	_ = os.Remove(f.Name())
	f.unlock()
}

// Publish closes the file and gives it the name path, so that even after a crash that holds the old file or all of this one.
func (f *File) Publish(path string) error {
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = errors.Join(dir.Sync(), dir.Close()) // not every system can sync a directory
	}
	return nil
}

// Clear removes the abandoned files in dir whose prefix matches a pattern of filepath.Match. What it cannot remove does no harm.
func Clear(dir, pattern string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		prefix := strings.TrimRight(entry.Name(), "0123456789")
		if ours, _ := filepath.Match(pattern, prefix); ours && prefix != entry.Name() && entry.Type().IsRegular() {
			removeAbandoned(filepath.Join(dir, entry.Name()))
		}
	}
}

func removeAbandoned(path string) {
	unlock, err := lock(path)
	defer unlock()
	if err == nil || !errors.Is(err, errHeld) && untouchedFor(path, abandonedAfter) {
		_ = os.Remove(path)
	}
}

func untouchedFor(path string, d time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > d
}
