package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

const (
	defaultWidth = 100
	// narrowestColumn holds a memory's id and time.
	narrowestColumn = 32
	gutter          = " | "
)

// Width is that of the terminal, or else the value of $COLUMNS.
func Width(stdout io.Writer, variable string) int {
	if file, ok := stdout.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	if columns, err := strconv.ParseUint(variable, 10, 16); err == nil && columns > 0 {
		return int(columns)
	}
	return defaultWidth
}

// SideBySide writes two lists of as many paragraphs in columns, or one under the other where they would not fit.
func SideBySide(w io.Writer, total int, left, right []string) {
	column := min((total-len(gutter))/2, 72)
	if column < narrowestColumn {
		for _, paragraph := range append(left, right...) {
			fmt.Fprintln(w, strings.Join(Wrap(paragraph, total), "\n"))
		}
		return
	}
	for i := range left {
		l, r := Wrap(left[i], column), Wrap(right[i], column)
		rows := max(len(l), len(r))
		l, r = append(l, make([]string, rows)...), append(r, make([]string, rows)...)
		for row := range rows {
			fmt.Fprintln(w, strings.TrimRight(l[row]+strings.Repeat(" ", column-cells(l[row]))+gutter+r[row], " "))
		}
	}
}

// Wrap makes a text safe, and breaks it into lines: between words, unless one is too long.
func Wrap(text string, limit int) (lines []string) {
	line := ""
	for word := range strings.FieldsSeq(Line(text)) {
		if line != "" && cells(line)+1+cells(word) > limit {
			lines, line = append(lines, line), ""
		} else if line != "" {
			line += " "
		}
		for _, r := range word {
			if line != "" && cells(line+string(r)) > limit {
				lines, line = append(lines, line), ""
			}
			line += string(r)
		}
	}
	return append(lines, line)
}

// cells is how wide a terminal shows the text.
func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
