// Package terminal lays text out for a person, and keeps stored text from acting on their terminal.
package terminal

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// unsafeRune reports whether a terminal would act on r, or reorder the text around it, instead of showing it.
func unsafeRune(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || unicode.Is(unicode.Bidi_Control, r) && r > '\u200f'
}

// Text spells out every unsafe character but the line feed and the tab, as in \x1b.
func Text(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unsafeRune(r) && r != '\n' && r != '\t' {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Text on one line, so that stored text cannot pose as another row.
func Line(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }

// JSON escapes the unsafe characters that encoding/json leaves in compact JSON. Its value is unchanged.
func JSON(data string) string {
	var out strings.Builder
	for _, r := range data {
		if unsafeRune(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ExcerptChars is the length of an Excerpt.
const ExcerptChars = 160

// Excerpt is as much of a memory's text as a row shows.
func Excerpt(text string) string { return Clip(text, ExcerptChars) }

// Clip is the start of a text, safe and on one line.
func Clip(text string, chars int) string {
	runes := []rune(Line(text))
	if len(runes) <= chars {
		return string(runes)
	}
	return string(runes[:chars-1]) + "…"
}

// Indent is Text with a prefix on each line.
func Indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(Text(text), "\n"), "\n", "\n"+prefix)
}

// Time shows a time in UTC, to the second.
func Time(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

// Table writes rows in aligned columns. It makes each cell safe, and leaves out the columns that have only a heading.
func Table(w io.Writer, headings []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{headings}, rows...) {
		for i, cell := range row {
			if columnUsed(rows, i) {
				fmt.Fprint(columns, Line(cell), "\t")
			}
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // a strings.Builder takes everything
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

func columnUsed(rows [][]string, i int) bool {
	for _, row := range rows {
		if row[i] != "" {
			return true
		}
	}
	return false
}
