package markdown

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/memweir/memweir/internal/lazy"
)

// A passage is a stretch of the text, with what it refers to.
type passage struct {
	text  string // as written, without comments
	plain string // without markup, on one line
	spans []Span

	tags, wikiLinks, urls []string
	// worded says that it has words besides images, embeds, tags and links into the same file.
	worded      bool
	mostlyLinks bool
	hasCode     bool // a block of it
}

// then returns p followed by next.
func (p passage) then(separator string, next passage) passage {
	return passage{
		text: p.text + separator + next.text, spans: slices.Concat(p.spans, next.spans), hasCode: p.hasCode || next.hasCode,
		tags: slices.Concat(p.tags, next.tags), wikiLinks: slices.Concat(p.wikiLinks, next.wikiLinks), urls: slices.Concat(p.urls, next.urls),
	}
}

var (
	wikiLink = lazy.Regexp(`(!?)\[\[([^\[\]|#\n]*)(?:#([^\[\]|\n]*))?(?:\|([^\[\]\n]*))?\]\]`)
	bareURL  = lazy.Regexp(`https?://[^\s<>\x00]*[^\s<>\x00.,;:!?)\]'"*]`)
	// unseen matches a code span, which stays, or else what no reader sees: a comment, an image's bytes, a block's id.
	unseen = lazy.Regexp("(``.+?``|`[^`]*`)|(?s:<!--.*?-->|%%.*?%%)|\\bdata:[\\w/+.-]+;base64,[\\w+/=]{64,}| \\^[a-z0-9]{6}$")
	// tableOfContents is what tools replace with one.
	tableOfContents = lazy.Regexp(`(?i)^\[+_?toc_?\]+$`)
)

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func withoutUnseen(text string) string {
	// The pattern is slow, and few texts have any of its marks.
	if slices.ContainsFunc([]string{"<!--", "%%", ";base64,", " ^"}, func(mark string) bool { return strings.Contains(text, mark) }) {
		text = unseen().ReplaceAllString(text, "$1")
	}
	return strings.TrimSpace(text)
}

// An inlineText collects what a paragraph, a heading or a cell says.
type inlineText struct {
	source []byte
	// plain is all that a reader sees. prose has a zero in the place of code, and lacks the links into the same file.
	plain, prose strings.Builder
	code         bool
	linked       int // bytes of plain
	urls         []string
}

// inlines reads a node whose own text is given.
func (p *parsed) inlines(node ast.Node, written string) passage {
	in := inlineText{source: p.source}
	in.children(node, true)
	prose := withoutUnseen(in.prose.String())
	read := passage{text: withoutUnseen(strings.ReplaceAll(written, "\u00a0", " ")), spans: p.spansOf(node), tags: inlineTagsIn(prose), wikiLinks: wikiLinksIn(prose), urls: in.urls}
	read.plain = oneLine(wikiLink().ReplaceAllStringFunc(withoutUnseen(in.plain.String()), shownText))
	for _, url := range bareURL().FindAllString(prose, -1) {
		read.urls, in.linked = append(read.urls, url), in.linked+len(url)
	}
	words := inlineTag().ReplaceAllString(wikiLink().ReplaceAllStringFunc(prose, func(link string) string {
		if strings.HasPrefix(link, "[[#") {
			return ""
		}
		return shownText(link)
	}), "")
	read.worded = (in.code || hasWords(words)) && hasWords(read.text) && !tableOfContents().MatchString(read.text)
	read.mostlyLinks = len(read.urls) > 0 && 2*in.linked >= len(read.plain)
	return read
}

func (in *inlineText) children(node ast.Node, inProse bool) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		in.add(child, inProse)
	}
}

func (in *inlineText) add(node ast.Node, inProse bool) {
	switch node := node.(type) {
	case *ast.Text:
		text := node.Segment.Value(in.source)
		if node.IsRaw() {
			in.write(string(text), inProse)
		} else {
			in.write(html.UnescapeString(string(util.UnescapePunctuations(text))), inProse)
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			in.write("\n", inProse)
		}
	case *ast.CodeSpan:
		in.children(node, false)
		in.code = in.code || inProse
		in.prose.WriteByte(0)
	case *ast.Image:
	case *ast.Link:
		before := in.plain.Len()
		in.children(node, inProse && !strings.HasPrefix(string(node.Destination), "#"))
		if url := string(node.Destination); bareURL().MatchString(url) && in.plain.Len() > before {
			in.urls, in.linked = append(in.urls, url), in.linked+in.plain.Len()-before
		}
	case *ast.AutoLink:
		in.write(string(node.Label(in.source)), inProse)
	case *ast.RawHTML:
		if tag := string(node.Segments.Value(in.source)); isPlaceholder(tag) {
			in.write(tag, false)
		} else if strings.HasPrefix(tag, "<br") {
			in.write(" ", inProse)
		}
	default:
		in.children(node, inProse)
	}
}

func (in *inlineText) write(text string, inProse bool) {
	if in.plain.WriteString(text); inProse {
		in.prose.WriteString(text)
	}
}

// shownText is what a reader sees of a wiki link: its alias or its target, and nothing of an embed.
func shownText(link string) string {
	switch parts := wikiLink().FindStringSubmatch(link); {
	case parts[1] != "":
		return ""
	case parts[4] != "":
		return parts[4]
	default:
		return strings.TrimSpace(parts[2] + " " + parts[3])
	}
}

func wikiLinksIn(text string) (names []string) {
	for _, parts := range wikiLink().FindAllStringSubmatch(text, -1) {
		if name := strings.Trim(parts[2], " \\\x00"); name != "" {
			names = append(names, name)
		}
	}
	return names
}
