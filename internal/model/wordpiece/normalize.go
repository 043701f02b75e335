package wordpiece

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

type normalizer struct {
	clean           bool
	splitIdeographs bool
	stripAccents    bool
	lowercase       bool
}

func (n normalizer) normalize(text string) string {
	text = n.separate(text)
	if n.stripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.lowercase {
		// U+0130 is the one letter whose lower case is two characters.
		text = strings.ToLower(strings.ReplaceAll(text, "\u0130", "i\u0307"))
	}
	return text
}

// separate drops control characters and makes each ideograph a word.
func (n normalizer) separate(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case n.clean && isControl(r):
		case n.splitIdeographs && r >= utf8.RuneSelf && unicode.Is(ideographs, r):
			out.WriteByte(' ')
			out.WriteRune(r)
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ideographs are the blocks that Hugging Face counts as Chinese characters.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// categorized holds the characters whose category Hugging Face knows: its
// tables are those of Unicode 8, and it treats later characters as letters.
var categorized = rangetable.Assigned("8.0.0")

// recategorized holds the Unicode 8 category of characters that have since moved.
var recategorized = map[rune]*unicode.RangeTable{
	0x166D: unicode.P, 0x1734: unicode.Mn, 0x1885: unicode.Lo,
	0x1886: unicode.Lo, 0xA9BD: unicode.Mc, 0x111C9: unicode.P,
}

func inCategory(r rune, categories ...*unicode.RangeTable) bool {
	if former, ok := recategorized[r]; ok {
		return slices.Contains(categories, former)
	}
	return unicode.In(r, categories...) && unicode.Is(categorized, r)
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7F || r < ' ' && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || inCategory(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return inCategory(r, unicode.P)
}

func dropAccent(r rune) rune {
	if r >= utf8.RuneSelf && inCategory(r, unicode.Mn) {
		return -1
	}
	return r
}
