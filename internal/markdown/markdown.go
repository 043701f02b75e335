// Package markdown cuts a Markdown text into fragments that can each be read alone.
//
// goldmark parses the text, which is then reduced to a few kinds of block, and those are cut. A fragment's text depends
// only on its own block and on what introduces it, so an edit in one place leaves the other fragments as they were.
package markdown

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// A Kind says what a fragment is. The names are memora's.
type Kind string

// The kinds of fragment.
const (
	Prose     Kind = "section_chunk"
	Claim     Kind = "claim"     // a table's row
	PlanItem  Kind = "plan_item" // a numbered item or a task
	Risk      Kind = "risk"      // an item that opens in bold, under a heading such as "Risks"
	Reference Kind = "reference" // mostly links
)

// A Note is one Markdown text.
type Note struct {
	// Title, Tags, Date and Fields come from the front matter. Date is ISO, or "".
	// No tag is malformed or passes for a typed one, and no field changes how a memory is filed or judged.
	Title     string
	Tags      []string
	Date      string
	Fields    map[string]any
	Fragments []Fragment
	// Warnings say what was left out or not understood. They quote nothing.
	Warnings []string
	// OpenFence is the line of a code block that is never closed and so takes the rest of the text, or 0.
	OpenFence int
}

// A Fragment is one passage of a note.
type Fragment struct {
	Kind Kind
	// Text is never blank, and fits a memory. A list's item starts with the list's lead-in.
	Text string
	// Headings are those above it, under the note's title.
	Headings []string
	// Date is that of the nearest heading with one, or "".
	Date string
	// Line is where its own text starts, and Spans are all the lines that it is made of, with those of its lead-in.
	Line  int
	Spans []Span
	// Tags are the #tags in its text.
	Tags []string
	// WikiLinks are the names of the notes that it links to, without alias or anchor.
	WikiLinks []string
	// URLs are the web addresses that it links to.
	URLs []string
}

// A Span is a range of lines, counted from 1, with both ends included.
type Span struct{ First, Last int }

var (
	plainLines     = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd", "\x1a", "")
	terminalColour = lazy.Regexp(`\x1b\[[\d;]*m`)
)

// Read takes any text.
func Read(text string) Note {
	text = plainLines.Replace(strings.ToValidUTF8(strings.TrimLeft(text, "\ufeff"), "\ufffd"))
	text = terminalColour().ReplaceAllString(text, "")
	r := &reader{counts: map[string]int{}}
	front, body := r.readFrontMatter(text)
	blocks := r.parse(body, strings.Count(text[:len(text)-len(body)], "\n")+1)
	r.cut(blocks, nil, Prose)
	r.standIn(front)
	r.leave(0)
	if len(r.note.Fragments) > 0 {
		first := &r.note.Fragments[0]
		first.WikiLinks = distinct(slices.Concat(first.WikiLinks, wikiLinksIn(front.text)))
	}
	for _, what := range slices.Sorted(maps.Keys(r.counts)) {
		r.warn("%s: %d.", what, r.counts[what])
	}
	return r.note
}

// Metadata returns that of the memory for one of the note's fragments: the front matter's fields, node_kind, heading_path and occurred_at.
func (n Note) Metadata(f Fragment) map[string]any {
	fields := map[string]any{"node_kind": string(f.Kind)}
	maps.Copy(fields, n.Fields)
	if f.Headings != nil {
		fields["heading_path"] = f.Headings
	}
	if date := cmp.Or(f.Date, n.Date); date != "" {
		fields["occurred_at"] = date
	}
	return fields
}

// TagsOf returns the tags of the memory for one of the note's fragments.
func (n Note) TagsOf(f Fragment) []string { return memory.DistinctTags(slices.Concat(n.Tags, f.Tags)) }

// A reader builds one note.
type reader struct {
	note   Note
	counts map[string]int // by warning
	path   []heading
}

func (r *reader) warn(format string, args ...any) {
	r.note.Warnings = append(r.note.Warnings, fmt.Sprintf(format, args...))
}

// count adds to the number that a warning ends with.
func (r *reader) count(what string) { r.counts[what]++ }

// standIn gives a note without any passage one fragment: its front matter, or else its last heading.
func (r *reader) standIn(front passage) {
	switch {
	case len(r.note.Fragments) > 0:
	case hasWords(front.text):
		r.emit(nil, front, Prose)
	case len(r.path) > 0:
		last := r.path[len(r.path)-1]
		r.path = r.path[:len(r.path)-1]
		r.emit(nil, last.source, Prose)
	default:
		r.warn("The file has no text to remember.")
	}
}

// distinct returns the texts in order without repeats, or nil if there are none.
func distinct(texts []string) (kept []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			kept, seen[text] = append(kept, text), true
		}
	}
	return kept
}
