package corpus

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/tempfile"
)

// A write removes the other files that are older than maxFileAge, and the oldest while they take more than maxFolderBytes.
const (
	maxFileAge     = 30 * 24 * time.Hour
	maxFolderBytes = 4 << 30
)

// A Folder is where one store's snapshot file is kept. The zero value keeps none.
//
// A file is named PLACE-STORE.snapshot. PLACE stands for the store's location and this build, and finds the file before
// the store is asked. STORE stands for the store's identity, so that a purge finds those of every build and path.
type Folder struct {
	Dir      string
	Location string
	// Unused has the files that earlier runs left removed by a purge, and none read or written.
	Unused bool
}

// thisBuild stands for the code that lays a file out and derives its indexes.
var thisBuild = sync.OnceValue(func() string {
	build, _ := debug.ReadBuildInfo()
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(build, info.Size())
	}
	return fmt.Sprint(build)
})

var ourFile = regexp.MustCompile(`^[0-9a-f]{16}(-[0-9a-f]{16}\.snapshot(\.partial[0-9]+)?|\.lock)$`)

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (f Folder) place() string { return shortHash(thisBuild() + "\x00" + f.Location) }

func (f Folder) path(store string) string {
	return filepath.Join(f.Dir, f.place()+"-"+shortHash(store)+".snapshot")
}

func (f Folder) lockPath() string { return filepath.Join(f.Dir, f.place()+".lock") }

// list returns the folder's own files whose names have the part.
func (f Folder) list(part string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(f.Dir) // no folder, no files
	for _, entry := range entries {
		if strings.Contains(entry.Name(), part) && ourFile.MatchString(entry.Name()) {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	return files
}

// open returns the snapshot in the place's file, or nil if there is none that is sound, and that only the user can have written.
func (f Folder) open() *Snapshot {
	for _, info := range f.list(f.place() + "-") {
		if private := runtime.GOOS == "windows" || info.Mode()&^0o700 == 0; private && filepath.Ext(info.Name()) == ".snapshot" {
			path := filepath.Join(f.Dir, info.Name())
			s, err := openFile(path)
			if err == nil {
				return s
			} else if errors.Is(err, flat.ErrDamaged) {
				_ = os.Remove(path) // or else the next write replaces it
			}
		}
	}
	return nil
}

// remove takes away all files of a store. It takes those being written first, so that none of them gets a name afterwards.
func (f Folder) remove(store string) error {
	var errs []error
	for _, suffix := range []string{".snapshot" + flat.PartialSuffix, ".snapshot"} {
		for _, info := range f.list("-" + shortHash(store) + suffix) {
			if err := os.Remove(filepath.Join(f.Dir, info.Name())); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

// prune bounds the folder before a store's file is written. What it cannot remove does no harm.
func (f Folder) prune(store string) {
	tempfile.Clear(f.Dir, "*.snapshot"+flat.PartialSuffix)
	files, total := f.list(""), int64(0)
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		path := filepath.Join(f.Dir, info.Name())
		if path == f.path(store) || path == f.lockPath() || strings.Contains(info.Name(), flat.PartialSuffix) {
			continue
		}
		total += info.Size()
		if ofFormerStore := strings.HasPrefix(info.Name(), f.place()); ofFormerStore || total > maxFolderBytes || time.Since(info.ModTime()) > maxFileAge {
			_ = os.Remove(path)
		}
	}
}
