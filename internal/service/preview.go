package service

import (
	"unicode/utf8"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// A match is a sentence, or a part of one that has a length between these, and fits the preview if it can.
const leastMatchChars, mostMatchChars = 20, 120

// A previewer shows the part of a memory that matches one query.
type previewer struct {
	host     *host.Host
	snapshot *corpus.Snapshot
	text     string  // "" matches nothing
	vector   []int16 // may be nil
}

// match returns what a preview of so many characters is to hold. It spares the work for a text that is no longer.
func (p previewer) match(m *memory.Memory, chars int) memory.Span {
	if p.text == "" || utf8.RuneCountInString(m.Content) <= chars {
		return memory.Span{}
	}
	var windows []memory.Span
	if p.vector != nil && len(p.snapshot.Embedding(m.ID)) > 1 {
		windows = p.host.Windows(m.Passage())
	}
	return p.snapshot.Match(m, p.text, p.vector, windows, min(max(chars-2, leastMatchChars), mostMatchChars))
}

// preview is previewOf, unless the match lies further on. It is "" for no characters.
func (p previewer) preview(m *memory.Memory, chars int) string {
	if chars == 0 {
		return ""
	}
	if match := p.match(m, chars); match.Start > 0 && match.End > chars {
		return memory.Excerpt(m.Content, match, chars)
	}
	return previewOf(m.Content, chars)
}
