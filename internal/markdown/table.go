package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/memweir/memweir/internal/memory"
)

// maxColumnBytes bounds a column's name, which every row repeats.
const maxColumnBytes = 120

// table makes each row a text of "Header: cell" lines. A header without rows is a row itself.
func (p *parsed) table(node *gfm.Table) block {
	header := p.cells(node.FirstChild())
	var rows []block
	for row := node.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		rows = append(rows, rowOf(header, p.cells(row)))
	}
	if rows == nil {
		rows = []block{rowOf(nil, header)}
	}
	return holding(block{kind: tableBlock}, rows)
}

func (p *parsed) cells(row ast.Node) (cells []passage) {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		written := p.written(cell)
		if cell.NextSibling() == nil && cell.Lines().Len() > 0 { // GFM drops the cells that the header lacks
			rest, _, _ := bytes.Cut(p.source[cell.Lines().At(0).Stop:], []byte("\n"))
			written += strings.TrimRight(string(rest), " \t|")
		}
		cells = append(cells, p.inlines(cell, strings.ReplaceAll(written, `\|`, "|")))
	}
	return cells
}

func rowOf(header, cells []passage) (row block) {
	var lines []string
	for i, cell := range cells {
		if memory.Blank(cell.text) {
			continue
		}
		if i < len(header) && header[i].plain != "" {
			cell.text = memory.Clip(strings.TrimSuffix(header[i].plain, ":"), maxColumnBytes) + ": " + cell.text
		}
		if lines, row.spans = append(lines, cell.text), cell.spans; cell.worded {
			row.kind = textBlock
		}
		row.tags, row.wikiLinks, row.urls = append(row.tags, cell.tags...), append(row.wikiLinks, cell.wikiLinks...), append(row.urls, cell.urls...)
	}
	row.text = strings.Join(lines, "\n")
	return row
}
