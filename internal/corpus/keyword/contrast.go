package keyword

import (
	"strings"
	"unicode"
)

// A Wording is the terms of one text, for comparison with another.
type Wording struct {
	// terms are true for a name or a number: a word with a digit, or with a capital after the text's first word.
	terms map[term]bool
	// words are its whole words. Unlike terms they include the stop words, which show how it is phrased.
	words map[term]bool
}

// NewWording analyzes a text.
func NewWording(text string) Wording {
	w, analyzer := Wording{map[term]bool{}, map[term]bool{}}, newAnalyzer()
	for i, word := range strings.Fields(text) {
		value := strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || i > 0 && unicode.IsUpper(r) })
		for _, t := range analyzer.analyze(word) {
			if t.role == stop || t.role.countsTowardsLength() {
				w.words[t.term] = true
			}
			if t.role != stop {
				w.terms[t.term] = w.terms[t.term] || value
			}
		}
	}
	return w
}

// Lead returns the terms of q that the first of two documents holds and the second lacks, given the TermScores of each.
func (q Query) Lead(first, second []float64) (lead Query) {
	for i, t := range q.terms {
		if first[i] > 0 && second[i] == 0 {
			lead.terms = append(lead.terms, t)
		}
	}
	return lead
}

// Names reports whether q, which is the Lead of a text over its rival, asks for that text in particular.
//
// Between texts that are mostly alike, any word in which they differ does. A rival in other words
// may lack a word only by its phrasing, so then it takes a name, a number, a tag, or all that sets the text apart.
func (q Query) Names(text, rival Wording) bool {
	for _, t := range q.terms {
		if value, inText := text.terms[t.term]; value || !inText {
			return true
		}
	}
	mostlyAlike := 2*countLacking(text.words, rival.words) <= len(text.words)
	return !q.Empty() && (mostlyAlike || len(q.terms) >= countLacking(text.terms, rival.terms))
}

// countLacking counts the terms of a that b lacks.
func countLacking(a, b map[term]bool) (count int) {
	for t := range a {
		if _, shared := b[t]; !shared {
			count++
		}
	}
	return count
}
