package keyword

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	zeroWidthSpace = '\u200b'
	acute          = '\u0301'
	diaeresis      = '\u0308'
)

// plainLetters spells the lower-case letters whose accent Unicode does not decompose.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// normalize returns text in NFKC without optional marks or invisible characters.
// It keeps case, which splitting identifiers needs.
func normalize(text string) string {
	if isASCII(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	base := ' '
	for _, r := range norm.NFKD.String(strings.ToValidUTF8(text, " ")) {
		switch {
		case r < utf8.RuneSelf, !isInvisible(r) && !unicode.IsMark(r):
			base = plainPunctuation(r)
			out.WriteRune(base)
		case unicode.IsMark(r) && !isInvisible(r) && !isOptionalMark(base, r):
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

func isInvisible(r rune) bool {
	return r != zeroWidthSpace && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// isOptionalMark reports whether people commonly leave mark off base when they type.
func isOptionalMark(base, mark rune) bool {
	if unicode.Is(unicode.Cyrillic, base) {
		return mark == acute || mark == diaeresis && unicode.ToLower(base) == 'е'
	}
	return !unicode.IsLetter(base) || unicode.In(base, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}

func plainPunctuation(r rune) rune {
	switch r {
	case '’', '‘', 'ʼ':
		return '\''
	case '‐', '−':
		return '-'
	case zeroWidthSpace, utf8.RuneError:
		return ' '
	}
	return r
}

func foldCase(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	return plainLetters.Replace(cases.Fold().String(word))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
