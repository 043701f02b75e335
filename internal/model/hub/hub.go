// Package hub keeps a checked copy of a model's files from huggingface.co.
//
// A file appears under its own name only by a rename, after its checksum has
// passed. Until then it is NAME.part, which a later attempt continues. Writers
// hold the folder's lock; a reader of a complete folder needs none.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// FileMode is that of a model's files. They are public data, and one user may fetch them for another to run.
const FileMode = 0o644

const folderMode = 0o755

const lockFile = ".lock"

// Repo names the files wanted from one model.
type Repo struct {
	Name     string // such as "sentence-transformers/all-MiniLM-L6-v2"
	Revision string // a commit; "" is the main branch
	Files    []File
}

// File is one file of a model.
type File struct {
	Path     string // within the repository, with slashes
	SHA256   string // in hex; "" trusts the checksum that the hub announces
	Optional bool   // the model may lack it
}

// Fetch makes dir hold intact copies of the repository's files. If it already
// does, Fetch sends no request, and writes only the notes of SHA256. It honours HF_ENDPOINT,
// HF_HUB_OFFLINE and the proxy variables. progress may be nil.
func Fetch(ctx context.Context, dir string, repo Repo, progress io.Writer) error {
	if progress == nil {
		progress = io.Discard
	}
	f := fetcher{dir: dir, repo: repo, progress: progress, stallTimeout: defaultStallTimeout}
	return f.fetch(ctx)
}

type fetcher struct {
	dir          string
	repo         Repo
	progress     io.Writer
	stallTimeout time.Duration // how long the hub may stay silent
}

func (f fetcher) fetch(ctx context.Context) error {
	wanted := slices.DeleteFunc(slices.Clone(f.repo.Files), f.intact)
	if len(wanted) == 0 {
		return nil
	}
	if offline() {
		return fmt.Errorf("%s is missing or damaged, and HF_HUB_OFFLINE forbids downloading it", f.path(wanted[0]))
	}
	lock, err := f.lock(ctx)
	if err != nil {
		return fmt.Errorf("prepare the model's folder: %w", err)
	}
	defer func() { _ = lock.Close() }()
	// Another process may have fetched some while this one waited.
	for _, file := range slices.DeleteFunc(wanted, f.intact) {
		if err := f.fetchFile(ctx, file); err != nil {
			return fmt.Errorf("download %s: %w", file.Path, err)
		}
	}
	return nil
}

func (f fetcher) path(file File) string {
	return filepath.Join(f.dir, filepath.FromSlash(file.Path))
}

// lock waits for the folder's lock, which ends with the process that holds it.
func (f fetcher) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(f.dir, folderMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.dir, lockFile))
	if locked, err := lock.TryLock(); locked || err != nil {
		return lock, err
	}
	_, _ = fmt.Fprintf(f.progress, "Waiting for another download of %s\n", f.repo.Name)
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}

func (f fetcher) fetchFile(ctx context.Context, file File) error {
	if err := os.MkdirAll(filepath.Dir(f.path(file)), folderMode); err != nil {
		return err
	}
	want, err := f.expectedChecksum(ctx, file)
	if errors.Is(err, errNotFound) && file.Optional {
		return f.recordAbsence(file)
	}
	if err != nil {
		return err
	}
	part := f.path(file) + ".part"
	err = f.download(ctx, file, part, want)
	if errors.Is(err, errNotFound) && f.repo.Revision != "" {
		f.repo.Revision = "" // A mirror may hold only the main branch.
		err = f.download(ctx, file, part, want)
	}
	if err != nil {
		return err
	}
	if err := f.record(file, want); err != nil {
		return err
	}
	return os.Rename(part, f.path(file))
}
