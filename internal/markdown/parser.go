package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark's work can grow with the square of these. Past one, the marks are read as plain text.
const (
	maxDepth       = 40   // of lists, items and quotes inside each other
	maxInlineMarks = 400  // in one paragraph
	maxDefinitions = 2000 // of links, with no blank line between
	maxColumns     = 100
)

var gfmParser = newParser()

// newParser reads CommonMark, with GFM's tables and task lists.
func newParser() parser.Parser {
	blocks, inlines := parser.DefaultBlockParsers(), parser.DefaultInlineParsers()
	for i, p := range blocks {
		if inner, _ := p.Value.(parser.BlockParser); bytes.ContainsAny(inner.Trigger(), ">+") {
			blocks[i].Value = shallow{inner}
		}
	}
	for i, p := range inlines {
		inner, _ := p.Value.(parser.InlineParser)
		inlines[i].Value = sparse{inner}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(append(inlines, util.Prioritized(extension.NewTaskCheckBoxParser(), 0))...),
		parser.WithParagraphTransformers(
			util.Prioritized(short{parser.LinkReferenceParagraphTransformer}, 100), util.Prioritized(narrow{extension.NewTableParagraphTransformer()}, 200)),
	)
}

// shallow opens no list or quote past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth && parent.Kind() != ast.KindList { // a list must have its item
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// sparse reads no inline markup in a block that has more than maxInlineMarks.
type sparse struct{ parser.InlineParser }

func (s sparse) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const attribute = "marks"
	marks, counted := parent.AttributeString(attribute)
	if !counted {
		count := 0
		for _, b := range parent.Lines().Value(block.Source()) {
			if b == '[' || b == ']' || b == '*' || b == '_' || b == '`' || b == '<' {
				count++
			}
		}
		marks = count
		parent.SetAttributeString(attribute, count)
	}
	if count, _ := marks.(int); count > maxInlineMarks {
		return nil
	}
	return s.InlineParser.Parse(parent, block, pc)
}

func (s sparse) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, closes := s.InlineParser.(parser.CloseBlocker); closes {
		closer.CloseBlock(parent, block, pc)
	}
}

// short reads no definitions of links in a paragraph of more than maxDefinitions lines.
type short struct{ parser.ParagraphTransformer }

func (s short) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if node.Lines().Len() <= maxDefinitions {
		s.ParagraphTransformer.Transform(node, reader, pc)
	}
}

// narrow makes no table of more than maxColumns.
type narrow struct{ parser.ParagraphTransformer }

func (n narrow) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range node.Lines().Len() {
		if line := node.Lines().At(i); bytes.Count(line.Value(reader.Source()), []byte("|")) > maxColumns+1 {
			return
		}
	}
	n.ParagraphTransformer.Transform(node, reader, pc)
}
