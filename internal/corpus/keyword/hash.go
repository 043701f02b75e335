package keyword

import "strings"

// A hash is cited by its first digits, so it is also indexed under each prefix of these lengths.
const shortestHash, longestHashPrefix = 6, 12

// usualHashPrefix is the length that git abbreviates to. Further digits only tell alike hashes apart, and weigh little.
const usualHashPrefix = 7

// hashTokens returns the tokens of a word that may be a hash or the start of one, and otherwise nil.
func hashTokens(word string) []token {
	digits := strings.TrimPrefix(word, "0x")
	if len(digits) < shortestHash || strings.Trim(digits, "0123456789abcdefABCDEF") != "" || !strings.ContainsAny(digits, "0123456789") {
		return nil
	}
	tokens := []token{wordToken(digits, hash)}
	if strings.Trim(word, "0123456789") == "" { // a number may be the start of a hash, but has no abbreviation itself
		return tokens
	}
	for n := shortestHash; n < len(digits) && n <= longestHashPrefix; n++ {
		r := hashPrefix
		if n > usualHashPrefix {
			r = longPrefix
		}
		tokens = append(tokens, wordToken(digits[:n], r))
	}
	return append(tokens, partTokens(word, fragment)...)
}
