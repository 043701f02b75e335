package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	tagName = lazy.Regexp(`^<([A-Za-z][\w-]*)>$`)
	margin  = lazy.Regexp(`\n[ \t]+`)
)

// isPlaceholder reports whether what looks like a tag is none of HTML's, as in "Vec<T>" or "<never>".
func isPlaceholder(tag string) bool {
	name := tagName().FindStringSubmatch(tag)
	return name != nil && !slices.Contains(inlineElements, atom.Lookup([]byte(name[1]))) && marks[atom.Lookup([]byte(name[1]))] == [2]string{}
}

var inlineElements = []atom.Atom{
	atom.A, atom.Abbr, atom.B, atom.Del, atom.Em, atom.I, atom.Img, atom.Ins, atom.Kbd, atom.Mark, atom.Picture, atom.S, atom.Small,
	atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Tbody, atom.Tfoot, atom.Thead, atom.Td, atom.Th, atom.Tr, atom.Tt, atom.U,
}

// marks are the Markdown for an element's start and end.
var marks = map[atom.Atom][2]string{
	atom.H1: {"\n\n# ", "\n\n"}, atom.H2: {"\n\n## ", "\n\n"}, atom.H3: {"\n\n### ", "\n\n"},
	atom.H4: {"\n\n#### ", "\n\n"}, atom.H5: {"\n\n##### ", "\n\n"}, atom.H6: {"\n\n###### ", "\n\n"},
	atom.Li: {"\n- ", ""}, atom.Br: {"\n", ""}, atom.Code: {"`", "`"}, atom.Pre: {"\n\n~~~~\n", "\n~~~~\n\n"},
	atom.Summary: {"\n\n", ":\n\n"}, atom.Dt: {"\n\n", ":\n\n"}, atom.Hr: {"\n\n---\n\n", ""},
	atom.P: paragraphMarks, atom.Div: paragraphMarks, atom.Ul: paragraphMarks, atom.Ol: paragraphMarks, atom.Dl: paragraphMarks,
	atom.Dd: paragraphMarks, atom.Table: paragraphMarks, atom.Details: paragraphMarks, atom.Blockquote: paragraphMarks,
	atom.Center: paragraphMarks, atom.Section: paragraphMarks, atom.Aside: paragraphMarks, atom.Figure: paragraphMarks,
	atom.Figcaption: paragraphMarks, atom.Caption: paragraphMarks,
}

var paragraphMarks = [2]string{"\n\n", "\n\n"}

// html reads a block of HTML as the Markdown that says the same. The Markdown inside it stays as it is.
func (p *parsed) html(node *ast.HTMLBlock) []block {
	if p.within != nil { // it was text, such as &lt;div&gt;
		return []block{{kind: textBlock, passage: passage{text: p.written(node), plain: oneLine(p.written(node)), spans: p.within}}}
	}
	source := p.written(node)
	if node.HasClosure() {
		source += "\n" + string(node.ClosureLine.Value(p.source))
	}
	w := htmlWriter{reader: p.reader}
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		w.write(tokens.Token(), raw)
	}
	return p.rewritten(node, w.out.String())
}

// An htmlWriter turns HTML's tokens into Markdown.
type htmlWriter struct {
	*reader
	out strings.Builder
	// inside is the open script, style or pre, and line the open element whose text must stay on one line.
	inside, line atom.Atom
	href         string
	cells, rows  int
}

func (w *htmlWriter) write(token html.Token, raw string) {
	switch {
	case token.Type == html.CommentToken:
		w.count(leftOutComments)
	case token.Type == html.TextToken:
		w.text(token.Data)
	case token.Type == html.EndTagToken:
		w.end(token.DataAtom)
	case isPlaceholder(raw) && token.DataAtom != atom.Script && token.DataAtom != atom.Style:
		if written := w.out.String(); written == "" || strings.HasSuffix(written, "\n") {
			raw = "\n" + token.Data + ":\n\n" // a guide's own element, which names what is in it
		}
		w.out.WriteString(raw)
	default:
		w.start(token)
	}
}

func (w *htmlWriter) text(text string) {
	switch {
	case w.inside == atom.Script || w.inside == atom.Style, w.rows > 0 && w.line == 0 && strings.TrimSpace(text) == "":
	case w.inside == atom.Pre:
		w.out.WriteString(text)
	case w.line != 0:
		w.out.WriteString(strings.NewReplacer("\n", " ", "|", `\|`).Replace(margin().ReplaceAllString(text, " ")))
	case strings.Contains(text, "\n- ") || strings.Contains(text, "```"): // its indentation means something
		w.out.WriteString(text)
	default:
		w.out.WriteString(margin().ReplaceAllString(text, "\n"))
	}
}

func (w *htmlWriter) start(token html.Token) {
	element := token.DataAtom
	w.mark(element, 0)
	switch element {
	case atom.Script, atom.Style, atom.Pre:
		w.inside = element
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Li, atom.Summary, atom.Dt, atom.Tr:
		if w.line == 0 {
			w.line = element
		}
	case atom.Td, atom.Th:
		if w.line == atom.Tr {
			w.out.WriteString("|")
			w.cells++
		}
	case atom.A:
		if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "href" }); i >= 0 && w.inside == 0 {
			w.href = strings.ReplaceAll(token.Attr[i].Val, " ", "%20")
			w.out.WriteString("[")
		}
	}
}

func (w *htmlWriter) end(element atom.Atom) {
	if element == w.inside {
		w.inside = 0
	}
	if element == w.line || w.line == atom.Li && (element == atom.Ul || element == atom.Ol) {
		w.line = 0
	}
	switch w.mark(element, 1); {
	case element == atom.A && w.href != "":
		w.out.WriteString("](" + w.href + ")")
		w.href = ""
	case element == atom.Tr && w.cells > 0:
		if w.out.WriteString("|"); w.rows == 0 {
			w.out.WriteString("\n" + strings.Repeat("|-", w.cells) + "|")
		}
		w.cells, w.rows = 0, w.rows+1
	case element == atom.Table:
		w.rows = 0
	}
}

// mark writes an element's start (0) or end (1), unless it would break up a block of code or a line.
func (w *htmlWriter) mark(element atom.Atom, side int) {
	switch mark := marks[element][side]; {
	case w.inside != 0:
	case element == atom.Tr && side == 0:
		w.out.WriteString("\n")
	case w.line != 0 && strings.Contains(mark, "\n") && (element != atom.Li || w.line != atom.Li):
		w.out.WriteString(" ")
	default:
		w.out.WriteString(mark)
	}
}
