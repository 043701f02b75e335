package keyword

import (
	"strings"
	"unicode"
)

// Specific tells for each term of q, which was parsed from text, whether text writes it as a name, a number or an identifier.
func (q Query) Specific(text string) []bool {
	specific, words := make([]bool, len(q.terms)), newAnalyzer()
	for _, word := range capitalized(text) {
		q.mark(specific, words.analyze(word))
	}
	for word := range strings.FieldsSeq(text) {
		if isCode(word) {
			q.mark(specific, words.analyze(word))
		}
	}
	return specific
}

// NamedIn tells for each term of q whether a document has it as a tag, or writes it as a name.
// That finds a name which the query has in small letters.
func (q Query) NamedIn(text string, tags []string) []bool {
	const mostRead = 2000
	named, words := make([]bool, len(q.terms)), newAnalyzer()
	for _, word := range capitalized(text[:min(len(text), mostRead)]) {
		if tokens := words.analyze(word); len(tokens) > 0 {
			q.mark(named, tokens[:1]) // the parts of an identifier are plain words
		}
	}
	for _, tag := range tags {
		q.mark(named, words.analyze(tag))
	}
	return named
}

func (q Query) mark(marks []bool, tokens []token) {
	for _, t := range tokens {
		for i := range q.terms {
			marks[i] = marks[i] || q.terms[i].term == t.term
		}
	}
}

// capitalized returns the words that start with a capital inside a sentence. A Text In Title Case has none.
func capitalized(text string) (names []string) {
	const mostInARow = 3
	inside := 0
	for line := range strings.Lines(text) {
		opens := true
		for field := range strings.FieldsSeq(line) {
			word := strings.TrimLeftFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
			if word != "" && !opens {
				if inside++; strings.IndexFunc(word, unicode.IsUpper) == 0 {
					names = append(names, word)
				}
			}
			opens = opens && word == "" || strings.ContainsAny(field[len(field)-1:], ".!?:")
		}
	}
	if len(names) == inside && inside > mostInARow {
		return nil
	}
	return names
}

// isCode reports whether a word has a digit, a capital after a small letter, or parts that are joined as in a path or a setting.
func isCode(field string) bool {
	word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	afterSmall := false
	for _, r := range word {
		if unicode.IsDigit(r) || afterSmall && unicode.IsUpper(r) {
			return true
		}
		afterSmall = unicode.IsLower(r)
	}
	return strings.ContainsAny(word, "_./") || strings.HasPrefix(strings.TrimLeft(field, "`\"'"), "--")
}
