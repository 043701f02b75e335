package keyword

import (
	_ "embed"
	"slices"
)

// Recap words ask for an account of some time, and say nothing of its topic.
//
//go:embed recapwords.txt
var recapWordList string

var recapWords = ParseQuery(recapWordList)

// HasTopic reports whether a text has a word that is neither a stop word nor a recap word.
func HasTopic(text string) bool {
	return slices.ContainsFunc(newAnalyzer().analyze(text), func(t token) bool {
		return t.role != stop && !recapWords.has(t.term)
	})
}
