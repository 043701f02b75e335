package model

import (
	"sort"
	"unicode"
)

// Windows returns where in a text the windows of EmbedDocuments lie, as the characters at which each starts and ends.
// It returns nil for a text that has none, and until Load has succeeded.
func (l *Local) Windows(text string) (places [][2]int) {
	e, err := l.encoder.loaded()
	if err != nil {
		return nil
	}
	tokens := e.tokenize(text)
	all := windows(tokens, len(text), e.room(e.documentPrefix), e.stops)
	if all == nil {
		return nil
	}
	place := e.tokenPlaces([]rune(text), len(tokens))
	for _, w := range all {
		places = append(places, [2]int{place(w.start), place(w.end)})
	}
	return places
}

// tokenPlaces returns a function from the position of one of the text's tokens to that of its first character.
// The tokenizers keep no offsets, so it counts the tokens of each word, and takes them to be of one length.
func (e *encoder) tokenPlaces(text []rune, count int) func(token int) int {
	const longestWord = 32 // for scripts without spaces
	chars, tokens := []int{0}, []int{0}
	for start, end := 0, 1; end <= len(text); end++ {
		if end == len(text) || unicode.IsSpace(text[end]) || end-start == longestWord {
			chars, tokens = append(chars, end), append(tokens, tokens[len(tokens)-1]+len(e.tokenize(string(text[start:end]))))
			start = end
		}
	}
	return func(token int) int {
		token = token * tokens[len(tokens)-1] / count // Words that were cut may have more tokens.
		next := sort.SearchInts(tokens, token+1)
		if next == len(tokens) {
			return len(text)
		}
		return chars[next-1] + (chars[next]-chars[next-1])*(token-tokens[next-1])/(tokens[next]-tokens[next-1])
	}
}
