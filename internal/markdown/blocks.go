package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/memweir/memweir/internal/lazy"
)

type blockKind int

const (
	gapBlock blockKind = iota // a rule, an image or an embed: it says nothing, but parts its neighbours
	headingBlock
	textBlock
	codeBlock
	listBlock // its children are items
	itemBlock
	tableBlock // its children are rows, as text
	quoteBlock // its passage is a callout's title, if it has one
)

// A block is a part of the text as the cutter needs it. One with children has at least one.
type block struct {
	kind blockKind
	passage
	level    int  // of a heading
	numbered bool // a list, or its item
	children []block
}

var (
	// pastedBullet is a list's mark as a word processor writes it.
	pastedBullet = lazy.Regexp(`(?m)^(?:[•◦▪][ \t\x{a0}]+|[-*+]\x{a0})`)
	calloutMark  = lazy.Regexp(`^\[!([\pL-]+)\][+-]?[ \t]*(.*)\n?`)
	backticks    = lazy.Regexp("```+")
)

// A parsed is a text that goldmark has read.
type parsed struct {
	*reader
	source []byte
	// lineStarts are the offsets of its lines, the first of which has the number firstLine.
	lineStarts []int
	firstLine  int
	// within is set for a text that was rewritten from these lines.
	within []Span
	// hiddenUntil is the offset at which an Obsidian comment ends.
	hiddenUntil int
}

func (r *reader) parse(body string, firstLine int) []block {
	p := &parsed{reader: r, source: []byte(body), firstLine: firstLine}
	offset := 0
	for line := range strings.Lines(body) {
		p.lineStarts, offset = append(p.lineStarts, offset), offset+len(line)
	}
	return p.blocks(gfmParser.Parse(text.NewReader(p.source)))
}

// rewritten parses the Markdown that stands for a node.
func (p *parsed) rewritten(node ast.Node, markdown string) []block {
	inner := &parsed{reader: p.reader, source: []byte(markdown), within: p.spansOf(node)}
	return inner.blocks(gfmParser.Parse(text.NewReader(inner.source)))
}

func (p *parsed) lineAt(offset int) int {
	i, _ := slices.BinarySearch(p.lineStarts, offset+1)
	return p.firstLine + max(i-1, 0)
}

func (p *parsed) spansOf(node ast.Node) []Span {
	lines := node.Lines()
	if p.within != nil || lines.Len() == 0 {
		return p.within
	}
	return []Span{{p.lineAt(lines.At(0).Start), p.lineAt(lines.At(lines.Len() - 1).Start)}}
}

// written returns a node's lines, without the marks of what holds it.
func (p *parsed) written(node ast.Node) string {
	var lines []string
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		lines = append(lines, strings.TrimRight(string(line.Value(p.source)), " \t\n\u00a0"))
	}
	return strings.Join(lines, "\n")
}

func (p *parsed) blocks(parent ast.Node) (blocks []block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if p.hidden(node) {
			continue
		}
		for _, b := range p.convert(node) {
			if last := len(blocks) - 1; last < 0 || !blocks[last].takes(b) {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// hidden reports whether a node lies in a comment between two %%, which may span blocks.
func (p *parsed) hidden(node ast.Node) bool {
	if node.Lines().Len() == 0 {
		return false
	}
	start := node.Lines().At(0).Start
	if start >= p.hiddenUntil && isParagraph(node) && bytes.HasPrefix(p.source[start:], []byte("%%")) && strings.Count(p.written(node), "%%") == 1 {
		if length := bytes.Index(p.source[start+2:], []byte("%%")); length >= 0 {
			p.hiddenUntil = start + length + 4
			p.count(leftOutComments)
		}
	}
	return start < p.hiddenUntil
}

func isParagraph(node ast.Node) bool {
	return node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
}

const (
	leftOutComments = "Comments, which are left out"
	leftOutScraps   = "Labels, images, embeds and tables of contents that stand alone, which are left out"
)

func (p *parsed) convert(node ast.Node) []block {
	switch node := node.(type) {
	case *ast.Heading:
		return []block{{kind: headingBlock, level: node.Level, passage: p.inlines(node, p.written(node))}}
	case *ast.Paragraph, *ast.TextBlock:
		return p.paragraph(node)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return p.code(node)
	case *ast.HTMLBlock:
		return p.html(node)
	case *ast.List:
		return []block{holding(block{kind: listBlock, numbered: node.IsOrdered()}, p.blocks(node))}
	case *ast.ListItem:
		list, _ := node.Parent().(*ast.List)
		if item := holding(block{kind: itemBlock, numbered: list.IsOrdered()}, p.blocks(node)); item.kind != gapBlock {
			return []block{item}
		}
	case *ast.Blockquote:
		return []block{quote(p.blocks(node))}
	case *gfm.Table:
		return []block{p.table(node)}
	case *ast.ThematicBreak:
		return []block{{}}
	}
	return nil
}

// holding gives a block its children, or makes it a gap if they say nothing.
func holding(b block, children []block) block {
	if b.children = slices.DeleteFunc(children, func(child block) bool { return child.kind == gapBlock }); len(b.children) == 0 {
		return block{}
	}
	return b
}

func (p *parsed) paragraph(node ast.Node) []block {
	written := p.written(node)
	if p.within == nil && pastedBullet().MatchString(written) {
		return p.rewritten(node, pastedBullet().ReplaceAllString(written, "- "))
	}
	switch read := p.inlines(node, written); {
	case read.worded:
		return []block{{kind: textBlock, passage: read}}
	case written == "":
	case read.text == "":
		p.count(leftOutComments)
	case len(read.tags) > 0:
		p.addTags(read.tags)
	default:
		p.count(leftOutScraps)
		return []block{{passage: read}}
	}
	return nil
}

// code puts every block of code between backticks, since a fragment has no margin to indent it from.
func (p *parsed) code(node ast.Node) []block {
	code, info, fence := strings.TrimRight(p.written(node), "\n"), "", "```"
	if strings.TrimSpace(code) == "" {
		return nil
	}
	if fenced, ok := node.(*ast.FencedCodeBlock); ok {
		if p.noteOpenFence(fenced); fenced.Info != nil {
			info = strings.ReplaceAll(string(fenced.Info.Segment.Value(p.source)), "`", "")
		}
	}
	for _, run := range backticks().FindAllString(code, -1) {
		fence = max(fence, run+"`")
	}
	return []block{{kind: codeBlock, passage: passage{text: fence + info + "\n" + code + "\n" + fence, spans: p.spansOf(node), hasCode: true}}}
}

func (p *parsed) noteOpenFence(node *ast.FencedCodeBlock) {
	if p.within == nil && node.Lines().At(node.Lines().Len()-1).Stop >= len(p.source) {
		p.note.OpenFence = p.spansOf(node)[0].First - 1
		p.warn("The code block at line %d is never closed, so it takes the rest of the file.", p.note.OpenFence)
	}
}

// quote takes a callout's mark, as in "> [!warning] Title", for its title.
func quote(children []block) block {
	b := holding(block{kind: quoteBlock}, children)
	if b.kind == gapBlock || b.children[0].kind != textBlock {
		return b
	}
	first := &b.children[0]
	mark := calloutMark().FindStringSubmatch(first.text)
	if mark == nil {
		return b
	}
	kind := []rune(strings.ToLower(mark[1]))
	b.passage = first.passage
	if b.text = strings.ToUpper(string(kind[:1])) + string(kind[1:]); mark[2] != "" && !strings.EqualFold(mark[2], mark[1]) {
		b.text += ": " + mark[2]
	}
	b.plain, first.text = b.text, first.text[len(mark[0]):]
	switch first.plain = oneLine(first.text); {
	case first.text != "":
		b.tags, b.wikiLinks, b.urls = nil, nil, nil
	case len(b.children) == 1 && mark[2] != "":
		return block{kind: textBlock, passage: b.passage}
	default:
		return holding(b, b.children[1:])
	}
	return b
}

// takes adds to a list what its author meant to be in it, but did not indent: more items, or the code or list that its last item announces.
func (b *block) takes(next block) bool {
	if b.kind != listBlock || next.kind != listBlock && next.kind != codeBlock {
		return false
	}
	item := &b.children[len(b.children)-1]
	switch announces := endsInColon(item.children[len(item.children)-1].plain); {
	case next.kind == listBlock && next.numbered == b.numbered:
		b.children = append(b.children, next.children...)
	case announces, next.kind == codeBlock:
		item.children = append(item.children, next)
	default:
		return false
	}
	return true
}
