package openai

import (
	"strings"
	"unicode/utf8"
)

// An endpoint's tokenizer is unknown, but a token is at least a byte. So a window
// fits a 512-token model, with room for the tokens that the model adds.
const (
	windowBytes  = 480
	overlapBytes = 80
)

// blankInput stands for a text with nothing in it, which endpoints refuse.
const blankInput = "."

// windows covers a text from start to end with overlapping pieces, none of them blank.
func windows(text string) (all []string) {
	text = strings.TrimSpace(strings.ToValidUTF8(text, " "))
	if text == "" {
		return []string{blankInput}
	}
	for len(text) > windowBytes {
		end := breakBefore(text, windowBytes)
		all = append(all, strings.TrimSpace(text[:end]))
		text = strings.TrimSpace(text[breakBefore(text, end-overlapBytes):])
	}
	return append(all, text)
}

// breakBefore returns a place at or a little before limit: between words, or else between characters.
func breakBefore(text string, limit int) int {
	const longestWord = 40
	if space := strings.LastIndexAny(text[limit-longestWord:limit+1], " \t\n"); space >= 0 {
		return limit - longestWord + space
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// Windows returns where in a text the windows of EmbedDocuments lie, as the characters at which each starts and ends.
func (*Embedder) Windows(text string) (places [][2]int) {
	from := 0
	for _, window := range windows(text) {
		found := strings.Index(text[from:], window)
		if found < 0 {
			return nil
		}
		start := utf8.RuneCountInString(text[:from+found])
		places = append(places, [2]int{start, start + utf8.RuneCountInString(window)})
		from += found + max(0, len(window)-2*overlapBytes) // near the next one, lest a text that repeats itself match too early
	}
	return places
}
