package contract

import (
	"strconv"
	"strings"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// printable makes foreign text safe for one line of a terminal: it spells out
// control and invisible characters, and cuts what is too long to read.
func printable(text string) string {
	const limit = 600
	var out strings.Builder
	for _, r := range text {
		switch {
		case out.Len() >= limit:
			return out.String() + "..."
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
