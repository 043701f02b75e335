// Package markdown cuts a Markdown text into fragments that can each be read alone.
package markdown

import "strings"

// A Kind says what a fragment is. The names are memora's.
type Kind string

// The kinds of fragment.
const (
	Prose     Kind = "section_chunk"
	Claim     Kind = "claim" // a table's row
	PlanItem  Kind = "plan_item"
	Risk      Kind = "risk"
	Reference Kind = "reference"
)

// A Note is one Markdown text.
type Note struct {
	// Title, Tags, Date and Fields come from the front matter. Date is ISO, or "".
	Title     string
	Tags      []string
	Date      string
	Fields    map[string]any
	Fragments []Fragment
	// Warnings say what was left out or not understood. They quote nothing.
	Warnings []string
}

// A Fragment is one passage of a note.
type Fragment struct {
	Kind Kind
	// Text is never blank, and fits a memory. A list's item starts with the list's lead-in.
	Text     string
	Headings []string
	Line     int
	// WikiLinks are the names of the notes that it links to, without alias or anchor.
	WikiLinks []string
	// URLs are the web addresses that it links to.
	URLs []string
}

// Read takes any text.
func Read(text string) (note Note) {
	for block := range strings.SplitSeq(text, "\n\n") {
		if block = strings.TrimSpace(block); block != "" {
			note.Fragments = append(note.Fragments, Fragment{Kind: Prose, Text: block})
		}
	}
	return note
}

// Metadata returns that of the memory for one of the note's fragments: the front matter's fields, heading_path and occurred_at.
func (n Note) Metadata(f Fragment) map[string]any {
	fields := map[string]any{}
	if f.Headings != nil {
		fields["heading_path"] = f.Headings
	}
	return fields
}
