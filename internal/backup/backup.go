// Package backup keeps verified exports of stores in a directory.
//
// A file gets a backup's name only after it has been read back, so every file of such a name is whole.
package backup

import (
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/tempfile"
	"github.com/memweir/memweir/internal/transfer"
)

// A Backup is one file.
type Backup struct {
	Path string    `json:"path"`
	At   time.Time `json:"at"`
}

// An Export writes a store, and returns how many memories it holds.
type Export func(io.Writer) (memories int, err error)

// Take makes a backup of the named store in dir, which it creates if need be. On an error it leaves no file.
// It first clears what killed backups of any store left there.
func Take(dir, store string, now time.Time, export Export) (Backup, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Backup{}, err
	}
	tempfile.Clear(dir, partialPrefix("*"))
	temp, err := tempfile.Create(dir, partialPrefix(store))
	if err != nil {
		return Backup{}, err
	}
	defer temp.Discard()
	written, err := write(temp, export)
	if err != nil {
		return Backup{}, err
	}
	if err := temp.Sync(); err != nil {
		return Backup{}, err
	}
	if err := verify(temp.Name(), written); err != nil {
		return Backup{}, fmt.Errorf("the backup failed its verification and was discarded (see `memweir doctor`; `memweir export` writes a copy unchecked): %w", err)
	}
	b := unusedName(dir, store, now)
	return b, temp.Publish(b.Path)
}

// contents is what a file must hold.
type contents struct {
	sum      string
	memories int
}

func write(to io.Writer, export Export) (contents, error) {
	sum := sha256.New()
	zip := gzip.NewWriter(io.MultiWriter(to, sum))
	memories, err := export(zip)
	if err == nil {
		err = zip.Close()
	}
	return contents{string(sum.Sum(nil)), memories}, err
}

// verify reads the file as an import would.
func verify(path string, want contents) error {
	raw, err := os.Open(path)
	if err != nil {
		return err
	}
	defer raw.Close()
	sum := sha256.New()
	file, err := transfer.Open(io.TeeReader(raw, sum))
	if err != nil {
		return fmt.Errorf("%v", err) //nolint:errorlint // it is no fault in the user's input
	}
	defer file.Close()
	records, err := readRecords(file)
	switch {
	case err != nil:
		return err
	case string(sum.Sum(nil)) != want.sum:
		return errors.New("its bytes are not those that were written")
	case !file.Header().Native:
		return errors.New("it has no header")
	case len(records.Memories) != want.memories:
		return fmt.Errorf("it holds %d memories, and the store %d", len(records.Memories), want.memories)
	}
	if problems := records.Problems(); len(problems) > 0 {
		return errors.New(problems[0])
	}
	return nil
}

func readRecords(file *transfer.File) (records memory.Records, _ error) {
	for entry, err := range file.Entries() {
		if err = errors.Join(err, entry.Err); err != nil {
			return records, fmt.Errorf("line %d: %v", entry.Line, err) //nolint:errorlint // it is no fault in the user's input
		}
		records.Add(entry.Records)
	}
	return records, nil
}

// Replace leaves at path either the old file or all of data, which only its owner can read.
func Replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := tempfile.Create(filepath.Dir(path), ".memweir-")
	if err != nil {
		return err
	}
	defer temp.Discard()
	if _, err := temp.Write(data); err != nil {
		return err
	}
	return temp.Publish(path)
}
