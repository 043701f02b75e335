package keyword

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/language"
)

// The weights of a word's variants, where the word itself has 1.
const (
	inflectedWeight = 0.8
	prefixWeight    = 0.7
	typoWeight      = 0.7
	twoTyposWeight  = 0.6
	// besideExact discounts the near matches of a word that is also found as it is.
	besideExact = 0.25
)

const (
	maxExpandedWords = 4  // of a query, which bounds its cost
	maxNearWords     = 24 // for each of those
)

// A variant is a term that stands in for a query's word. A document scores by the first that it holds.
type variant struct {
	term   term
	weight float64
}

// Expand returns q with its words' other endings in languages besides English. A word that no accepted document holds
// also gets its near matches: the words that it starts, and those a typo away. So does a query's only word, after itself.
// A word that is meant as it stands gets none. Documents that accept refuses have no say in any of this.
func (x Index) Expand(q Query, meant func(word string) bool, accept func(id int64) bool) Query {
	q.terms = slices.Clone(q.terms)
	held := func(v variant) bool { return x.accepts(v.term, accept) }
	expanded, alone := 0, len(q.terms) == 1
	for i := range q.terms {
		t := &q.terms[i]
		if t.word == "" {
			continue
		}
		for _, stem := range queryStems(t.word, q.language) {
			if v := (variant{stem, inflectedWeight}); held(v) {
				t.variants = append(t.variants, v)
			}
		}
		found := len(t.variants) > 0 || held(variant{term: t.term})
		if found && !alone || expanded == maxExpandedWords || meant(t.word) {
			continue
		}
		near := nearWords{word: t.word, alone: alone, english: q.language == language.English}
		if near.possible() {
			expanded++
			t.variants = append(t.variants, closest(near.in(x), found, held)...)
		}
	}
	return q
}

// closest returns the best of the entries that are held.
func closest(entries []nearEntry, exactFound bool, held func(variant) bool) (variants []variant) {
	slices.SortFunc(entries, func(a, b nearEntry) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(len(a.entry), len(b.entry)), strings.Compare(a.entry, b.entry))
	})
	for _, e := range entries {
		v := variant{termOf(e.entry), e.weight}
		if exactFound {
			v.weight *= besideExact
		}
		if len(variants) < maxNearWords && held(v) {
			variants = append(variants, v)
		}
	}
	return variants
}

// accepts reports whether an accepted document holds a term.
func (x Index) accepts(t term, accept func(id int64) bool) bool {
	for i, s := range slices.Backward(x.segments) {
		if x.skips(s) {
			continue
		}
		holding, only := s.lookup(t).docs, x.only[s]
		candidates := holding
		if x.part != nil && len(holding) > 0 {
			candidates = x.part().docs[i]
		}
		for _, doc := range slices.Backward(candidates) {
			if only != nil && !only.has(doc) {
				continue
			}
			if _, holds := slices.BinarySearch(holding, doc); holds && accept(s.ids[doc]) {
				return true
			}
		}
	}
	return false
}

// postingsOf appends the postings of t and of its variants, with their relative weights. No document is in two.
func (s *segment) postingsOf(t queryTerm, lists []weightedPostings) []weightedPostings {
	first := len(lists)
	if p := s.lookup(t.term); len(p.docs) > 0 {
		lists = append(lists, weightedPostings{postings: p, weight: 1})
	}
	for _, v := range t.variants {
		if p := s.lookup(v.term); len(p.docs) > 0 {
			lists = append(lists, weightedPostings{postings: p, weight: v.weight})
		}
	}
	if len(lists)-first > 1 {
		seen := make([]bool, len(s.ids))
		for i := first; i < len(lists); i++ {
			lists[i].postings = lists[i].unseen(seen)
		}
	}
	return lists
}

// unseen returns the postings of the documents that are not yet marked, and marks them.
func (p postings) unseen(seen []bool) (rest postings) {
	for i, doc := range p.docs {
		if !seen[doc] {
			seen[doc] = true
			rest.docs, rest.counts = append(rest.docs, doc), append(rest.counts, p.counts[i])
		}
	}
	return rest
}
