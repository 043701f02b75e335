// Package transfer writes exports and reads the files that an import takes.
//
// Package memory says how each kind of record is written and read. Another
// tool's format is converted into our records when it is opened, so one decoder checks them all.
package transfer

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"io"
	"iter"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// A Header describes a file as a whole.
type Header struct {
	Format string // "memweir", "jsonl", or that of another tool
	Native bool   // it is our own export
	NextID int64  // 0 if the file does not say
	Notes  []string
	// Conversations says that the file has Messages, and no Entries.
	Conversations bool `json:",omitempty"`
}

// An Entry is one line: a memory with its retirements and at most one vector, or one
// record of another kind. Ids and times that the line leaves out are zero.
type Entry struct {
	Line  int
	Label string // names the record, where a line does not
	// Filing is equal for memories that another tool filed alike. It is empty in our own format.
	Filing string
	// Formerly are the indexes, among FormerEntries, of those that hold its text.
	Formerly []int
	Records  memory.Records
	Err      error // why the line is invalid; Records is then empty
}

// A File is a private copy of an import's input, so it cannot change between passes.
type File struct {
	spool *spool

	converted bool // the spool holds what a converter wrote
	multiline bool // its records need not be one to a line
	header    Header
	digest    string // if it is not the spool's
	promised  int64  // the records that an export's header counts
}

// The values of Options.DateOrder.
const (
	DayFirst   = fields.DayFirst
	MonthFirst = fields.MonthFirst
)

// Options settle what a file's content leaves open.
type Options struct {
	// DateOrder is DayFirst or MonthFirst. Without it, a CSV date that reads both ways is invalid.
	DateOrder string
}

// Open reads all of r, and tells its format by its content. A file that cannot be imported at all gives a *memory.InvalidError.
func Open(r io.Reader) (*File, error) { return Options{}.Open(r) }

// Open is the function Open, under these options.
func (o Options) Open(r io.Reader) (*File, error) {
	in, start, err := unpacked(r)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(start, []byte(sqliteMagic)) {
		return openSQLiteCopy(in, inWALMode(start))
	}
	if bytes.HasPrefix(start, []byte(convertedMark)) {
		return openConverted(in)
	}
	if isZip(start) {
		return openZip(in)
	}
	copied, err := newSpool(false)
	if err != nil {
		return nil, err
	}
	f := &File{spool: copied, header: Header{Format: "jsonl"}}
	var foreign *format
	if _, err = io.Copy(copied, plainText(in)); err == nil {
		foreign, err = f.recognize(o)
	}
	if err == nil && foreign == nil {
		return f, nil
	}
	defer f.Close()
	if err != nil {
		return nil, err
	}
	return foreign.open()
}

func (f *File) values() iter.Seq2[value, error] {
	if f.multiline {
		return multilineValues(f.spool.text)
	}
	return lineValues(f.spool.text())
}

// Header describes the file.
func (f *File) Header() Header { return f.header }

// Digest is equal for files with the same text, however it was encoded or compressed.
// It is the same in every release and at any time, since an import's receipt holds it.
func (f *File) Digest() string { return cmp.Or(f.digest, hex.EncodeToString(f.spool.sum.Sum(nil))) }

// Close removes the copy.
func (f *File) Close() error { return f.spool.close() }

// Entries reads the file from its start, and yields fresh values each time. An error ends it.
// An export with fewer or more records than its header counts ends with an invalid entry.
func (f *File) Entries() iter.Seq2[Entry, error] {
	if f.header.Conversations {
		return func(func(Entry, error) bool) {}
	}
	if f.converted {
		return convertedEntries(f.spool.text, false)
	}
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

// FormerEntries yields the memories that release 0.1.0 made of a Markdown file, and nothing for other files.
func (f *File) FormerEntries() iter.Seq2[Entry, error] {
	if f.header.Format != memory.SourceMarkdown {
		return func(func(Entry, error) bool) {}
	}
	return convertedEntries(f.spool.text, true)
}

// decodeEntry reads a line. One that names no kind is a memory.
func decodeEntry(v value) Entry {
	o := v.object()
	if isHeader(o) {
		o.Fail("format", "an export's header must come first in its file; import one export at a time")
	}
	kind := cmp.Or(o.Spelling("kind"), "memory")
	decode := memory.LineReader(kind)
	if decode == nil {
		o.Fail("kind", "%s is no kind of record that this memweir knows; a memory's own kind belongs in metadata.type", fields.Quote(kind))
	}
	if o.Err() != nil {
		return Entry{Line: v.line, Err: o.Err()}
	}
	records := decode(o)
	if err := o.Finish(); err != nil {
		return Entry{Line: v.line, Err: err}
	}
	return Entry{Line: v.line, Records: records}
}
