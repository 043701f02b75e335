// Package memory holds memweir's data model and the rules that need no I/O.
package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// MaxID is the highest memory id. D1 and JavaScript clients round larger integers.
const MaxID = 1<<53 - 1

// A Memory is one stored fact. Its content never changes, short of a purge.
// Snapshots share memories, so a holder must not modify one.
type Memory struct {
	ID        int64
	Content   string
	Project   string // "" is no project
	Source    string
	Author    string // the Caller.Name that wrote it
	CreatedAt time.Time
	ExpiresAt time.Time // zero for never
	Labels
	// Revision counts the edits of Labels. Decisions cite it instead of copying them.
	Revision int
	// Document is the key of the document whose root or fragment it is, or "". Metadata cannot forge it.
	Document string
	// Structured says that an operation of its type made it, and checked its metadata. Metadata cannot forge it.
	Structured bool
	// Boost lifts it in lists and packs.
	Boost float64
	// Images are its own, whatever metadata.images holds. Uploads are those still on their way.
	Images  []Image
	Uploads []Upload
	// Recheck says that it was absorbed without a vector to go by or without the judge's model, and is to be judged again.
	Recheck bool
	Access
	Retirements
}

// Labels are the part of a memory that may be patched in place.
type Labels struct {
	Tags     []string
	Metadata Metadata
}

// SameLabels reports whether both have the same tags, in the same order, and the same metadata.
func (l Labels) SameLabels(other Labels) bool {
	return slices.Equal(l.Tags, other.Tags) && l.Metadata.Equal(other.Metadata)
}

// Blank reports whether a text has nothing to see in it.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.In(r, unicode.Cc, unicode.Cf) })
}

// Clip returns valid UTF-8 of at most that many bytes from the start of the text.
func Clip(text string, bytes int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// Same reports whether both are the same stored memory. Their pointers need not be. Either may be nil.
func (m *Memory) Same(other *Memory) bool { return m != nil && other != nil && m.ID == other.ID }

// Type is metadata.type, or "" for a plain fact.
func (m *Memory) Type() string { return m.Metadata.Type() }

// LiveAt reports whether the memory existed and was active at t.
func (m *Memory) LiveAt(t time.Time) bool {
	return !m.CreatedAt.After(t) && m.State() != Purged && !m.retiredAt(t)
}

// NewestFirst orders memories by creation time, then id, descending.
func NewestFirst(a, b *Memory) int {
	return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID))
}

// Timestamp returns t as stores keep it: UTC, in whole microseconds.
func Timestamp(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }
