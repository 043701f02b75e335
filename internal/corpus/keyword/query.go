package keyword

import (
	"slices"
	"strings"
	"sync"

	"github.com/memweir/memweir/internal/language"
)

// weakWeight discounts light words, and single characters of a longer unspaced run.
// Many of those are words ("猫" in "我的猫"), but a matching bigram says much more.
const weakWeight = 0.25

// hashWeight sets a hash, which names one thing, before a word that happens to be as rare.
const hashWeight = 2

func (r role) weight() float64 {
	switch r {
	case light, character, longPrefix, fragment:
		return weakWeight
	case hash, hashPrefix:
		return hashWeight
	default:
		return 1
	}
}

// A Query is a set of words, any of which may match. It is immutable and fits any Index.
type Query struct {
	terms    []queryTerm // in order of appearance, which fixes the order of summing scores
	language language.Language
}

type queryTerm struct {
	term   term
	weight float64
	// abbreviates is set for the start of a hash, which stands in for the hash and asks for nothing more.
	abbreviates bool
	word        string    // its plainForm, if it is a whole word of some weight
	variants    []variant // by descending weight; see Expand
}

// ParseQuery reads text as plain words, never as syntax. It drops stop words unless nothing else is left.
func ParseQuery(text string) Query {
	words, in := newAnalyzer(), language.Of(text)
	tokens := words.analyze(text)
	if in.Foreign() {
		markFunctionWords(tokens, words.spelled, in)
	}
	if slices.ContainsFunc(tokens, func(t token) bool { return t.role != stop }) {
		tokens = slices.DeleteFunc(tokens, func(t token) bool { return t.role == stop })
	}
	var terms []queryTerm
	position := map[term]int{}
	for _, t := range tokens {
		i, seen := position[t.term]
		if !seen {
			i = len(terms)
			position[t.term] = i
			terms = append(terms, queryTerm{term: t.term, abbreviates: true})
		}
		terms[i].abbreviates = terms[i].abbreviates && (t.role == hashPrefix || t.role == longPrefix)
		terms[i].weight = max(terms[i].weight, t.role.weight())
	}
	for _, s := range words.spelled {
		if i, kept := position[s.tokens[0].term]; kept && s.tokens[0].role == content {
			terms[i].word = plainForm(s.written)
		}
	}
	return Query{terms, in}
}

// markFunctionWords makes stop words of those of another language. An acronym is none.
func markFunctionWords(tokens []token, spelled []*spelling, in language.Language) {
	function := functionWords()[in]
	stops := map[term]bool{}
	for _, s := range spelled {
		if function[foldCase(s.written)] && !isAcronym(s.written) {
			stops[s.tokens[0].term] = true
		}
	}
	for i, t := range tokens {
		if stops[t.term] {
			tokens[i].role = stop
		}
	}
}

// functionWords has those of each language with a stemmer, folded.
var functionWords = sync.OnceValue(func() map[language.Language]map[string]bool {
	sets := map[language.Language]map[string]bool{}
	for _, s := range stemmers {
		sets[s.language] = wordSet(foldCase(normalize(strings.Join(s.language.FunctionWords(), " "))))
	}
	return sets
})

// Empty reports whether q has no word.
func (q Query) Empty() bool { return len(q.terms) == 0 }

func (q Query) has(wanted term) bool {
	return slices.ContainsFunc(q.terms, func(t queryTerm) bool { return t.term == wanted })
}

// Covers reports whether other has words, and q has them all.
func (q Query) Covers(other Query) bool {
	for _, wanted := range other.terms {
		if !q.has(wanted.term) {
			return false
		}
	}
	return len(other.terms) > 0
}
