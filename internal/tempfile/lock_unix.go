//go:build unix

package tempfile

import (
	"os"

	"github.com/gofrs/flock"
)

// lock takes the file's lock, or returns errHeld. unlock is never nil.
func lock(path string) (unlock func(), err error) {
	l := flock.New(path, flock.SetFlag(os.O_RDWR))
	locked, err := l.TryLock()
	if err == nil && !locked {
		err = errHeld
	}
	return func() { _ = l.Close() }, err
}
