// Package transfer writes exports and reads the files that an import takes.
//
// A new kind of record needs an entry in decoders, and a loop in Export.
package transfer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/memweir/memweir/internal/memory"
)

// A Header describes a file as a whole.
type Header struct {
	Format string // "memweir" or "jsonl"
	Native bool   // it is our own export
	NextID int64  // 0 if the file does not say
	Notes  []string
}

// An Entry is one line: a memory with its retirements and at most one vector, or a
// link, or a decision. Ids and times that the line leaves out are zero.
type Entry struct {
	Line    int
	Records memory.Records
	Err     error // why the line is invalid; Records is then empty
}

// A File is a private copy of an import's input, so it cannot change between passes.
type File struct {
	spool    *os.File
	unlinked bool
	size     int64
	digest   string

	multiline bool // its records need not be one to a line
	header    Header
	promised  int64 // the records that an export's header counts
}

// Open reads all of r. A file that cannot be imported at all gives a *memory.InvalidError.
func Open(r io.Reader) (*File, error) {
	spool, err := os.CreateTemp("", "memweir-import-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary copy of the file (TMPDIR says where): %w", err)
	}
	// Without a name, the copy goes when the process does. Windows refuses, and Close removes it.
	f := &File{spool: spool, unlinked: os.Remove(spool.Name()) == nil, header: Header{Format: "jsonl"}}
	if err = f.fill(r); err == nil {
		err = f.recognize()
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) fill(r io.Reader) error {
	text, err := plainText(r)
	if err != nil {
		return err
	}
	sum := sha256.New()
	f.size, err = io.Copy(io.MultiWriter(f.spool, sum), text)
	f.digest = hex.EncodeToString(sum.Sum(nil))
	return err
}

func (f *File) recognize() (err error) {
	if f.multiline, err = detectLayout(f.text); err != nil {
		return err
	}
	for first, err := range f.values() {
		if err != nil {
			return err
		}
		return f.readHeader(first)
	}
	return nil
}

func (f *File) text() io.Reader { return io.NewSectionReader(f.spool, 0, f.size) }

func (f *File) values() iter.Seq2[value, error] {
	if f.multiline {
		return multilineValues(f.text)
	}
	return lineValues(f.text())
}

// Header describes the file.
func (f *File) Header() Header { return f.header }

// Digest is equal for files with the same text, however it was encoded or compressed.
func (f *File) Digest() string { return f.digest }

// Close removes the copy.
func (f *File) Close() error {
	err := f.spool.Close()
	if !f.unlinked {
		err = errors.Join(err, os.Remove(f.spool.Name()))
	}
	return err
}

// Entries reads the file from its start, and yields fresh values each time. An error ends it.
// An export with fewer or more records than its header counts ends with an invalid entry.
func (f *File) Entries() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		atHeader, count, lastLine := f.header.Native, int64(0), 0
		for v, err := range f.values() {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if lastLine = v.line; atHeader {
				atHeader = false
			} else if count++; !yield(decodeEntry(v), nil) {
				return
			}
		}
		if f.header.Native && count != f.promised {
			yield(Entry{Line: lastLine + 1, Err: miscounted(count, f.promised)}, nil)
		}
	}
}
