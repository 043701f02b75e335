package memory

import "unicode"

// A Span is a part of a text, in characters from its start. End is the first one after it.
type Span struct{ Start, End int }

// Excerpt returns at most so many characters of a text, with an ellipsis at each end that is cut.
// They are the text's start if that has the whole of keep, and otherwise keep and what is around it.
func Excerpt(text string, keep Span, chars int) string {
	runes := []rune(text)
	switch {
	case len(runes) <= chars:
		return text
	case keep.Start == 0 || keep.End < chars || chars < 3:
		return string(runes[:max(chars, 1)-1]) + "…"
	}
	lead := max(0, chars-2-(keep.End-keep.Start)) / 3
	start := max(1, min(keep.Start-lead, len(runes)-(chars-1)))
	for at := start; at <= keep.Start && at < start+20; at++ { // to the start of a word, if one is near
		if unicode.IsSpace(runes[at-1]) {
			start = at
			break
		}
	}
	if len(runes)-start < chars {
		return "…" + string(runes[start:])
	}
	return "…" + string(runes[start:start+chars-2]) + "…"
}
