package transfer

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

var (
	atxHeading  = regexp.MustCompile(`^ {0,3}(#{1,6})(?:\s+(.*?))??(?:\s+#+)?\s*$`)
	underline   = regexp.MustCompile(`^ {0,3}(=+|--+)\s*$`)
	rule        = regexp.MustCompile(`^ {0,3}((-\s*){3,}|(\*\s*){3,}|(_\s*){3,})$`)
	bullet      = regexp.MustCompile(`^([ \t]*)(?:[-*+•\x{fffd}]|\d{1,9}[.)])(?:[ \t\x{a0}]+|$)`) // a bullet in Windows-1252 matches as U+FFFD
	fenceMark   = regexp.MustCompile("^\\s*(?:(```+)[^`]*|(~~~+).*)$")
	sentenceEnd = regexp.MustCompile(`[.!?。][")”]?\s*$`)
	frontField  = regexp.MustCompile(`^[\w-]+:`)
)

func isMarkdownMark(line string) bool {
	return atxHeading.MatchString(line) || bullet.MatchString(line) || underline.MatchString(line)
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
	if parts := fenceMark.FindStringSubmatch(line); parts != nil {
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
		case isMarkdownMark(line):
			marked, listed = true, listed || !atxHeading.MatchString(line)
		default:
			plain = append(plain, line)
			prose = prose && (sentenceEnd.MatchString(line) || i+1 < len(lines) && lines[i+1] != "")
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

type heading struct {
	level int
	title string
	used  bool
}

// A markdownConverter converts Markdown, line by line.
type markdownConverter struct {
	*converter
	path        []heading
	frontMatter []string
	inFront     bool
	code        fence

	// The open block:
	block  []string
	line   int
	indent int // of a list item's text; 0 for a paragraph
	margin int // of a list item's bullet
}

func convertMarkdown(c *converter, text func() io.Reader) error {
	n := &markdownConverter{converter: c}
	err := eachLine(text(), func(number int, line []byte) error {
		n.read(number, strings.TrimRight(strings.TrimPrefix(string(line), byteOrderMark), padding+"\u00a0"))
		return nil
	})
	if err == nil && (n.code != "" || n.inFront) {
		return memory.Invalid("file", "the code block or front matter at or after line %d is never closed", n.line)
	}
	n.flush()
	n.leave(0)
	return err
}

func (n *markdownConverter) read(number int, line string) {
	if n.readFrontMatter(number, line) {
		return
	}
	depth := indentOf(line)
	afterBlank := len(n.block) > 0 && n.block[len(n.block)-1] == ""
	inItem := n.indent > 0 && depth >= n.margin+2
	switch title := atxHeading.FindStringSubmatch(line); {
	case n.code.covers(line), line == "", inItem: // code belongs to the text before it
		n.extend(number, line)
	case title != nil:
		n.flush()
		n.enter(len(title[1]), title[2])
	case len(n.block) == 1 && n.indent == 0 && underline.MatchString(line):
		name := strings.TrimSpace(n.block[0])
		n.block = nil
		n.enter(strings.IndexAny("=-", line[len(line)-1:])+1, name)
	case rule.MatchString(line):
		n.flush()
	case bullet.MatchString(line):
		n.flush()
		mark := bullet.FindString(line)
		n.block, n.line, n.margin, n.indent = []string{line[len(mark):]}, number, depth, depth+len([]rune(strings.TrimLeft(mark, " \t")))
		n.code.covers(n.block[0])
	case afterBlank:
		n.flush()
		fallthrough
	default:
		n.extend(number, line)
	}
}

// readFrontMatter reports whether the line is part of the fields between two rules that open a file.
func (n *markdownConverter) readFrontMatter(number int, line string) bool {
	switch {
	case n.line == 0 && n.path == nil && line == "---":
		n.inFront, n.line = true, number
	case !n.inFront:
		return false
	case line == "---", n.frontMatter == nil && !frontField.MatchString(line):
		n.inFront = false
		return line == "---"
	default:
		n.frontMatter = append(n.frontMatter, line)
	}
	return true
}

func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}

func (n *markdownConverter) extend(number int, line string) {
	if n.block == nil && line == "" {
		return
	} else if n.block == nil {
		n.line = number
	}
	n.block = append(n.block, line[min(n.indent, len(line)-len(strings.TrimLeft(line, " "))):])
}

func (n *markdownConverter) enter(level int, title string) {
	n.leave(level)
	n.path = append(n.path, heading{level: level, title: title})
}

// leave ends the sections of that level and below.
func (n *markdownConverter) leave(level int) {
	n.path = slices.DeleteFunc(n.path, func(h heading) bool {
		if h.level >= level && !h.used {
			n.count("Headings with nothing under them, which are left out")
		}
		return h.level >= level
	})
}

func (n *markdownConverter) flush() {
	d := n.draft(place{Line: n.line})
	d.Content, n.block, n.indent = strings.TrimSpace(strings.Join(n.block, "\n")), nil, 0
	if memory.Blank(d.Content) {
		return
	}
	if strings.HasPrefix(d.Content, "<!--") && strings.Index(d.Content, "-->") == len(d.Content)-len("-->") {
		n.count("Comments, which are left out")
		return
	}
	var titles []string
	for i := range n.path {
		n.path[i].used, titles = true, append(titles, n.path[i].title)
	}
	if titles != nil {
		d.Metadata["heading_path"] = titles
	}
	if n.frontMatter != nil {
		d.Metadata["front_matter"] = strings.Join(n.frontMatter, "\n")
	}
	n.add(d)
}
