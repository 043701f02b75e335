package hub

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A large file's checksum is remembered with the file's stamp, and holds for as long as that does.
const (
	leastRemembered = 256 << 10 // bytes

	// A second write within one tick of the file system's clock leaves the stamp as it was.
	fineTick   = 20 * time.Millisecond
	coarseTick = 2 * time.Second
)

// notes has the latest note on each file, by its path, for when no folder is writable.
var notes sync.Map

// SHA256 returns a file's SHA-256 in hex. It keeps a note in noteDir, unless that is "" or
// cannot be written, and does not read the file again until it is replaced or written to.
func SHA256(path, noteDir string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || info.Size() < leastRemembered {
		return hashFile(sha256.New(), path)
	}
	if sum, ok := recall(path, noteDir, info); ok {
		return sum, nil
	}
	settled := settle(changedAt(info))
	sum, err := hashFile(sha256.New(), path)
	if err == nil && settled {
		notes.Store(path, noteOf(sum, info))
		if noteDir != "" {
			_ = os.WriteFile(notePath(path, noteDir), []byte(noteOf(sum, info)), FileMode) // only a cache
		}
	}
	return sum, err
}

// Forget makes the next check of a file read it.
func Forget(path, noteDir string) {
	notes.Store(path, "")
	if noteDir != "" {
		_ = os.Remove(notePath(path, noteDir)) // there may be none
	}
}

func recall(path, noteDir string, info fs.FileInfo) (sum string, ok bool) {
	held, known := notes.Load(path)
	note, _ := held.(string)
	if !known && noteDir != "" {
		text, _ := os.ReadFile(notePath(path, noteDir)) // none matches nothing
		note = string(text)
	}
	sum, _, _ = strings.Cut(note, " ")
	return sum, note == noteOf(sum, info)
}

// noteOf seals the sum together with the stamp, so that a torn or damaged note matches nothing.
func noteOf(sum string, info fs.FileInfo) string {
	stamp := fmt.Sprintln(sum, info.Size(), info.ModTime().UnixNano(), changedAt(info).UnixNano(), inode(info))
	return fmt.Sprintf("%s %x\n", sum, sha256.Sum256([]byte(stamp)))
}

func notePath(path, noteDir string) string {
	return filepath.Join(noteDir, "."+filepath.Base(path)+".sha256")
}

// settle reports whether any further write to a file will change its stamp. It waits out a fine tick.
func settle(changed time.Time) bool {
	age := time.Since(changed)
	if changed.Nanosecond() == 0 {
		return age.Abs() > coarseTick
	}
	if age.Abs() < fineTick {
		time.Sleep(fineTick - age)
	}
	return true
}
