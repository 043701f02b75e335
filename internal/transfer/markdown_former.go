package transfer

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/markdown"
	"github.com/memweir/memweir/internal/memory"
)

// A formerBlock is a memory that release 0.1.0 made of a Markdown file. No import stores one. They give the digest that its
// receipts hold, and let a merge recognize what it stored, so the code of this file must never give another result.
type formerBlock struct {
	markdown.Span
	text                  string
	frontMatter, headings []string
}

func (b formerBlock) draft(c *converter) *draft {
	d := c.draft(place{Line: b.First})
	if d.Content = b.text; b.headings != nil {
		d.Metadata["heading_path"] = b.headings
	}
	if b.frontMatter != nil {
		d.Metadata["front_matter"] = strings.Join(b.frontMatter, "\n")
	}
	return d
}

var (
	rule       = lazy.Regexp(`^ {0,3}((-\s*){3,}|(\*\s*){3,}|(_\s*){3,})$`)
	frontField = lazy.Regexp(`^[\w-]+:`)
)

// formerBlocks also reports whether that release took the file.
func formerBlocks(text string) (_ []formerBlock, taken bool) {
	var n formerCutter
	for i, line := range strings.Split(text, "\n") {
		n.read(i+1, strings.TrimRight(strings.TrimPrefix(line, byteOrderMark), padding+"\u00a0"))
	}
	if n.code != "" || n.inFront {
		return nil, false
	}
	n.flush()
	return n.blocks, true
}

// A formerCutter takes each top-level item or paragraph, with the code that follows it.
type formerCutter struct {
	blocks      []formerBlock
	levels      []int
	titles      []string
	frontMatter []string
	inFront     bool
	code        fence

	// The open block:
	block  []string
	line   int
	indent int // of a list item's text; 0 for a paragraph
	margin int // of a list item's bullet
}

func (n *formerCutter) read(number int, line string) {
	if n.readFrontMatter(number, line) {
		return
	}
	depth := indentOf(line)
	afterBlank := len(n.block) > 0 && n.block[len(n.block)-1] == ""
	inItem := n.indent > 0 && depth >= n.margin+2
	switch title := atxHeading().FindStringSubmatch(line); {
	case n.code.covers(line), line == "", inItem: // code belongs to the text before it
		n.extend(number, line)
	case title != nil:
		n.flush()
		n.enter(len(title[1]), title[2])
	case len(n.block) == 1 && n.indent == 0 && underline().MatchString(line):
		name := strings.TrimSpace(n.block[0])
		n.block = nil
		n.enter(strings.IndexAny("=-", line[len(line)-1:])+1, name)
	case rule().MatchString(line):
		n.flush()
	case bullet().MatchString(line):
		n.flush()
		mark := bullet().FindString(line)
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
func (n *formerCutter) readFrontMatter(number int, line string) bool {
	switch {
	case n.line == 0 && n.titles == nil && line == "---":
		n.inFront, n.line = true, number
	case !n.inFront:
		return false
	case line == "---", n.frontMatter == nil && !frontField().MatchString(line):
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

func (n *formerCutter) extend(number int, line string) {
	if n.block == nil && line == "" {
		return
	} else if n.block == nil {
		n.line = number
	}
	n.block = append(n.block, line[min(n.indent, len(line)-len(strings.TrimLeft(line, " "))):])
}

func (n *formerCutter) enter(level int, title string) {
	above, _ := slices.BinarySearch(n.levels, level)
	n.levels, n.titles = append(n.levels[:above], level), append(n.titles[:above:above], title)
}

func (n *formerCutter) flush() {
	b := formerBlock{markdown.Span{First: n.line, Last: n.line + len(n.block) - 1},
		strings.TrimSpace(strings.Join(n.block, "\n")), n.frontMatter, n.titles}
	n.block, n.indent = nil, 0
	if comment := strings.HasPrefix(b.text, "<!--") && strings.Index(b.text, "-->") == len(b.text)-len("-->"); !comment && !memory.Blank(b.text) {
		n.blocks = append(n.blocks, b)
	}
}
