package transfer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// A format is a recognized file of another tool's.
type format struct {
	name    string
	convert func(*converter) error
}

// A converter collects our records for a foreign file, and the notes on what they leave out.
type converter struct {
	header Header
	out    *lineWriter
	counts map[string]int // by note

	// digesting says that this pass only makes the file's digest, and extended that such a pass is needed.
	digesting, extended bool

	// unpacked counts the bytes of the members read so far, and mayUnpack limits them for a zip.
	unpacked  uint64
	mayUnpack func(uint64) bool
}

// A place is where a record is in the foreign file.
type place struct {
	Line  int    `json:"line"`
	Label string `json:"label,omitempty"`
	// Former marks a formerBlock, and Formerly is as in Entry.
	Former   bool  `json:"former,omitempty"`
	Formerly []int `json:"formerly,omitempty"`
}

// A converted is a record of ours, or the reason why there is none.
type converted struct {
	place
	Record  json.RawMessage `json:"record,omitempty"`
	Problem string          `json:"problem,omitempty"`
	Filing  string          `json:"filing,omitempty"`
}

func (f format) open() (*File, error) {
	records, err := newSpool(false)
	if err != nil {
		return nil, err
	}
	c, err := f.run(records, false)
	if err == nil && c.extended {
		records.sum.Reset()
		_, err = f.run(records.sum, true)
	}
	if err != nil {
		_ = records.close()
		return nil, err
	}
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		c.note("%s: %d.", what, c.counts[what])
	}
	return &File{spool: records, converted: true, header: c.header}, nil
}

func (f format) run(to io.Writer, digesting bool) (*converter, error) {
	c := &converter{header: Header{Format: f.name}, out: newLineWriter(to), counts: map[string]int{}, digesting: digesting}
	if err := f.convert(c); err != nil {
		return nil, err
	}
	return c, c.out.finish()
}

// extend reports whether to take a step that release 0.1.0 did not, and must guard each such step that changes the records.
// Receipts hold the digest of that release's records, so the file is converted once more for it, without those steps.
func (c *converter) extend() bool {
	c.extended = true
	return !c.digesting
}

func (c *converter) note(text string, args ...any) {
	c.header.Notes = append(c.header.Notes, fmt.Sprintf(text, args...))
}

// count adds to the number that a note ends with.
func (c *converter) count(what string) { c.counts[what]++ }

func (c *converter) write(at place, record any, problem error) {
	line := converted{place: at}
	if d, isMemory := record.(*draft); isMemory && problem == nil {
		line.Filing, problem = d.filing()
	}
	if problem == nil {
		line.Record, problem = memory.EncodeJSON(record)
	}
	if problem != nil {
		line.Problem = problem.Error()
	}
	c.out.write(line)
}

func (c *converter) link(at place, link memory.Link) {
	line, err := encodeLine("link", link)
	c.write(at, line, err)
}

func convertedEntries(text func() io.Reader, former bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for decoder := json.NewDecoder(text()); ; {
			var line converted
			err := decoder.Decode(&line)
			if err != nil && !errors.Is(err, io.EOF) {
				yield(Entry{}, fmt.Errorf("read the copy of the file: %w", err))
			}
			if err != nil || line.Former == former && !yield(line.entry(), nil) {
				return
			}
		}
	}
}

func (c converted) entry() Entry {
	entry := Entry{Line: c.Line, Err: errors.New(c.Problem)}
	if c.Problem == "" {
		entry = decodeEntry(value{line: c.Line, raw: c.Record})
	}
	entry.Label, entry.Filing, entry.Formerly = c.Label, c.Filing, c.Formerly
	return entry
}
