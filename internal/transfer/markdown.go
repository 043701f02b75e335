package transfer

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/markdown"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// maxMarkdownBytes bounds a file that is parsed in RAM.
const maxMarkdownBytes = 32 << 20

var (
	atxHeading  = lazy.Regexp(`^ {0,3}(#{1,6})(?:\s+(.*?))??(?:\s+#+)?\s*$`)
	underline   = lazy.Regexp(`^ {0,3}(=+|--+)\s*$`)
	bullet      = lazy.Regexp(`^([ \t]*)(?:[-*+•\x{fffd}]|\d{1,9}[.)])(?:[ \t\x{a0}]+|$)`) // a bullet in Windows-1252 matches as U+FFFD
	fenceMark   = lazy.Regexp("^\\s*(?:(```+)[^`]*|(~~~+).*)$")
	sentenceEnd = lazy.Regexp(`[.!?。][")”]?\s*$`)
	tableRule   = lazy.Regexp(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	inlineMark  = lazy.Regexp(`^> |\[\[[^\[\]"]+\]\]|\w\]\(\S+\)|\*\*\w[^*]*\*\*`)
	htmlPage    = lazy.Regexp(`(?i)^<(?:html|head|body|!doctype|\?xml)`)
)

func isMarkdownMark(line string) bool {
	return atxHeading().MatchString(line) || bullet().MatchString(line) || underline().MatchString(line)
}

// A fence is the mark that opened the present block of code, or "".
type fence string

// covers reports whether the next line is code or one of its fences.
func (f *fence) covers(line string) bool {
	if *f != "" {
		if mark := strings.TrimSpace(line); strings.HasPrefix(mark, string(*f)) && strings.Trim(mark, "`~") == "" {
			*f = ""
		}
		return true
	}
	if parts := fenceMark().FindStringSubmatch(line); parts != nil {
		*f = fence(parts[1] + parts[2])
	}
	return *f != ""
}

// checkMarkdown takes a text with headings or lists, or one of whole sentences, unless it is a table.
func checkMarkdown(lines []string) error {
	var code fence
	var marked, listed bool
	var plain []string
	prose := true
	for i, line := range lines {
		switch {
		case code.covers(line), isPadding([]byte(line)):
		case isMarkdownMark(line), tableRule().MatchString(line), line == "+++":
			marked, listed = true, listed || !atxHeading().MatchString(line)
		default:
			plain, marked = append(plain, line), marked || inlineMark().MatchString(line)
			prose = prose && (sentenceEnd().MatchString(line) || i+1 < len(lines) && lines[i+1] != "")
		}
	}
	for _, delimiter := range delimiters {
		if rows := sampleRows(plain, delimiter); !listed && len(rows) > 1 && headsTable(rows) && (!marked || looksLikeNames(rows[0].cells)) {
			return memory.Invalid("file", "it looks like CSV, but no column of %s is named content, memory, text, fact or note; add or correct the header",
				fields.Quote(strings.Join(rows[0].cells, ", ")))
		}
	}
	switch {
	case !marked && len(plain) == 0:
		return memory.Invalid("file", "all of it is inside a code fence; remove the lines of backticks around it")
	case !marked && !prose:
		return errUnknown
	}
	return nil
}

// isHTML tells a page from Markdown that opens with some HTML, as many a README does.
func isHTML(start []byte, lines []string) bool {
	if start[0] != '<' || bytes.HasPrefix(start, []byte("<!--")) {
		return false
	}
	return htmlPage().Match(start) || !slices.ContainsFunc(lines, isMarkdownMark)
}

func convertMarkdown(c *converter, text func() io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(text(), maxMarkdownBytes+1))
	if err != nil {
		return fmt.Errorf("read the copy of the file: %w", err)
	} else if len(data) > maxMarkdownBytes {
		return memory.Invalid("file", "a Markdown file may have at most %d MB; split it", maxMarkdownBytes>>20)
	}
	former, taken := formerBlocks(string(data))
	if !c.extend() {
		for _, b := range former {
			c.add(b.draft(c))
		}
		if !taken { // no receipt of that release is about it
			c.out.write(string(data))
		}
		return nil
	}
	note := markdown.Read(string(data))
	if note.OpenFence > 0 && !taken {
		return memory.Invalid("file", "the code block at line %d is never closed", note.OpenFence)
	}
	for _, warning := range note.Warnings {
		c.note("%s", warning)
	}
	for _, f := range note.Fragments {
		d := c.draft(place{Line: f.Line, Formerly: overlapping(former, f.Spans)})
		d.Content, d.Tags, d.Metadata = f.Text, note.TagsOf(f), note.Metadata(f)
		c.add(d)
	}
	for _, b := range former {
		d := b.draft(c)
		d.place.Former = true
		c.add(d)
	}
	return nil
}

// overlapping returns the indexes of the blocks that have any of those lines.
func overlapping(blocks []formerBlock, spans []markdown.Span) (indexes []int) {
	for _, span := range spans {
		first := sort.Search(len(blocks), func(i int) bool { return blocks[i].Last >= span.First })
		for i := first; i < len(blocks) && blocks[i].First <= span.Last; i++ {
			indexes = append(indexes, i)
		}
	}
	return slices.Compact(indexes)
}
