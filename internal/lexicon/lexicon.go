// Package lexicon knows the words for numbers and for negation. The checks that hold an LLM's text to its sources share it.
package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold undoes letter case, look-alike forms and invisible characters.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '’':
			return '\''
		case r == '−':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

var (
	negations = strings.Fields(`
		no not never none nothing nobody nowhere neither nor without cannot non dont doesnt isnt cant wont != ≠
		nicht kein keine keinen keinem keiner keines keins nie ohne pas jamais sans aucun aucune nunca não senza
		niet geen nooit inte ikke не нет ни без 不 没`)
	// ambiguous words negate in one language or compound, and are as often something else, such as German's month.
	ambiguous = strings.Fields(`sin sem mai 无 未 非`)
)

// Negates reports whether a folded word is a negation.
func Negates(word string) bool {
	return strings.HasSuffix(word, "n't") || slices.Contains(negations, word)
}

// MayNegate is Negates for a check whose false alarm loses nothing.
func MayNegate(word string) bool { return Negates(word) || slices.Contains(ambiguous, word) }
