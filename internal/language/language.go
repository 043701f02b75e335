// Package language tells which language a short text is in, by its script, its frequent words, its
// accents and its endings. Names, numbers and code are no evidence, so a terse note is often Unknown.
package language

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Language is an ISO 639-1 code, Unknown or Other.
type Language string

// The languages that are named in code. words.txt has the rest.
const (
	Unknown Language = ""
	English Language = "en"
	Russian Language = "ru"    // stands for all Cyrillic text
	Other   Language = "other" // not English, and no more is known
)

// Foreign reports whether the language is known not to be English.
func (l Language) Foreign() bool { return l != Unknown && l != English }

const (
	// A word of one language weighs as much as three that English shares, or three ideographs.
	strong, weak = 3, 1
	// maxBytes is how much of a text is read.
	maxBytes = 400
	// shortestInflected is the fewest bytes of a word whose ending counts.
	shortestInflected = 8
)

// Of returns the language with the most evidence in the start of text. English wins a tie.
func Of(text string) Language {
	l, text := lexicon(), text[:min(len(text), maxBytes)]
	scores := make([]int, len(l.languages))
	for w := range prose(text) {
		if !w.name {
			l.weigh(w.folded, scores)
		} else if w.ordinary {
			l.weighEnding(w.folded, scores) // German writes its nouns so
		}
	}
	if count := countUnspaced(text); count > 0 && !strings.ContainsFunc(text, isLatin) {
		return Other
	} else if count > 0 {
		scores[l.index(Other)] += weak * count
	}
	best := slices.Index(scores, slices.Max(scores))
	if scores[best] < strong {
		return Unknown
	}
	return l.languages[best]
}

// MayBeEnglish is a stricter test than Of, for a caller with an English vocabulary:
// a text of Unknown language fails it if it has several lower-case words, and most are not known.
func MayBeEnglish(text string, known func(word string) bool) bool {
	if l := Of(text); l != Unknown {
		return l == English
	}
	words, unknown := 0, 0
	for w := range prose(text) {
		if !w.capital {
			if words++; !known(w.folded) {
				unknown++
			}
		}
	}
	return words < 2 || 2*unknown <= words
}

// FunctionWords returns the words of a language that carry no topic, in lower case.
func (l Language) FunctionWords() []string { return lexicon().function[l] }

type word struct {
	folded   string
	capital  bool
	name     bool // it has a capital and does not open a sentence, or it joins two such words
	ordinary bool // it has no capital but the first
}

// prose yields the words of text that are made of letters alone, outside backticks.
func prose(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		opens, inCode, afterName := true, false, false
		fields := strings.Fields(text)
		for i, field := range fields {
			ticks := strings.Count(field, "`")
			bare := withoutElision(strings.Trim(field, `.,;:!?()[]"'*«»“”„’…¿¡`))
			if ticks == 0 && !inCode && isPlain(bare) {
				w := readWord(bare, opens)
				joins := afterName && i+1 < len(fields) && lexicon().particles[bare] && (startsUpper(fields[i+1]) || lexicon().particles[fields[i+1]])
				w.name = w.name || joins || w.capital && i+1 < len(fields) && lexicon().openers[w.folded] && startsUpper(fields[i+1])
				if afterName = (w.capital || joins) && bare == field; !yield(w) {
					return
				}
			} else {
				afterName = false
			}
			inCode = inCode != (ticks%2 == 1)
			opens = strings.ContainsAny(field[len(field)-1:], ".!?") || opens && !strings.ContainsFunc(field, unicode.IsLetter)
		}
	}
}

func readWord(written string, opensSentence bool) word {
	w := word{folded: strings.ToLower(written), capital: startsUpper(written)}
	_, first := utf8.DecodeRuneInString(written)
	w.ordinary = !strings.ContainsFunc(written[first:], unicode.IsUpper)
	w.name = !w.ordinary || w.capital && !opensSentence
	// An accent does not show that a sentence's first word is no name, as in "José".
	if w.capital && !isASCII(written) && strings.ContainsFunc(written, isLatin) && lexicon().words[w.folded] == nil {
		w.name = true
	}
	return w
}

// withoutElision turns the "l'école" of French and Italian into "école".
func withoutElision(field string) string {
	if at := strings.IndexAny(field, "'’"); at == 1 && strings.Contains("lLdjJnsc", field[:1]) {
		return strings.TrimLeft(field[at:], "'’")
	}
	return field
}

func isPlain(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) || isUnspaced(r)
	})
}

func startsUpper(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(r)
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func countUnspaced(text string) (count int) {
	for _, r := range text {
		if isUnspaced(r) {
			count++
		}
	}
	return count
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
