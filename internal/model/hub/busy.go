package hub

import (
	"path/filepath"

	"github.com/gofrs/flock"
)

// Busy reports whether some process is fetching into dir.
func Busy(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile))
	defer func() { _ = lock.Close() }()
	locked, err := lock.TryLock()
	return !locked && err == nil
}
