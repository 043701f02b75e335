package keyword

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// BM25's parameters, at the values usual for short passages.
const (
	saturation    = 0.9 // k1
	lengthPenalty = 0.4 // b
)

// An accumulator holds the scores of one segment's documents. It is all zeros while pooled.
type accumulator [maxSegmentDocs]float64

var accumulators = sync.Pool{New: func() any { return new(accumulator) }}

// TopK returns the k best documents that match q, best first, with ties to the higher ID.
// accept filters before the cut, and is asked only about documents that would enter the best k
// found so far, once each. A nil accept takes all.
func (x Index) TopK(q Query, k int, accept func(id int64) bool) []Hit {
	if k <= 0 {
		return nil
	}
	best := ranking{limit: k, accept: accept}
	scores := accumulators.Get().(*accumulator)
	// Later documents tend to have higher IDs and so win ties: meeting them first spares calls to accept.
	for _, m := range slices.Backward(x.match(q)) {
		if !x.skips(m.segment) {
			docs := m.contenders(best.floor, x.only[m.segment])
			m.accumulate(scores, &docs)
			m.drain(scores, &docs, &best)
		}
	}
	accumulators.Put(scores) // not deferred: a panic in accept leaves it dirty
	return best.sorted()
}

// FullScore returns what a document of mean length scores if it holds each of q's terms once, a hash counting as one.
// Over it, a score says how much of the query a document covers.
func (x Index) FullScore(q Query) float64 {
	documents, _ := x.size()
	full := 0.0
	for _, t := range q.terms {
		if t.abbreviates {
			continue
		}
		holders := 0
		for i, s := range x.segments {
			for _, list := range s.postingsOf(t, nil) {
				holders += x.holders(i, list.postings)
			}
		}
		full += t.weight * idf(max(holders, 1), max(documents, 1))
	}
	return full
}

// A match is what one segment holds of a query.
type match struct {
	segment    *segment
	terms      []weightedPostings
	lengthCost float64 // per word of a document
}

type weightedPostings struct {
	postings
	weight float64
	index  int // of the term in its query
}

// match finds the postings of q, and weighs them by the statistics of the index.
func (x Index) match(q Query) []match {
	documents, totalLength := x.size()
	matches := make([]match, len(x.segments))
	for i, s := range x.segments {
		matches[i] = match{segment: s, lengthCost: saturation * lengthPenalty * float64(documents) / float64(max(totalLength, 1))}
	}
	first := make([]int, len(x.segments)) // of each match's lists for this term
	for index, t := range q.terms {
		holders := 0
		for i, s := range x.segments {
			first[i] = len(matches[i].terms)
			matches[i].terms = s.postingsOf(t, matches[i].terms)
			for _, list := range matches[i].terms[first[i]:] {
				holders += x.holders(i, list.postings)
			}
		}
		weight := t.weight * idf(holders, documents) * (saturation + 1)
		for i, m := range matches {
			for j := first[i]; j < len(m.terms); j++ {
				m.terms[j].weight, m.terms[j].index = weight*m.terms[j].weight, index
			}
		}
	}
	return matches
}

// idf is positive even for a term that every document holds.
func idf(holders, documents int) float64 {
	return math.Log1p((float64(documents-holders) + 0.5) / (float64(holders) + 0.5))
}

func (m *match) termScore(weight float64, count uint8, doc ordinal) float64 {
	// The outer conversion forbids a fused multiply-add, so that every caller rounds alike.
	norm := saturation*(1-lengthPenalty) + float64(m.lengthCost*float64(m.segment.lengths[doc]))
	return weight * float64(count) / (float64(count) + norm)
}

// contenders returns the documents that may reach the floor, of those in only unless that is nil. A term adds less
// than its weight, so a document that has none but the lightest terms, which are in the most documents, cannot.
func (m *match) contenders(floor float64, only *docSet) (docs docSet) {
	if only != nil {
		return *only
	}
	byWeight := slices.SortedFunc(slices.Values(m.terms), func(a, b weightedPostings) int { return cmp.Compare(a.weight, b.weight) })
	most := 0.0
	for _, t := range byWeight {
		if most += t.weight; most >= floor {
			for _, doc := range t.docs {
				docs.add(doc)
			}
		}
	}
	return docs
}

func (m *match) accumulate(scores *accumulator, docs *docSet) {
	for _, t := range m.terms {
		for i, doc := range t.docs {
			if docs.has(doc) {
				scores[doc] += m.termScore(t.weight, t.counts[i], doc)
			}
		}
	}
}

// drain offers each scored document to best, and leaves scores all zeros.
func (m *match) drain(scores *accumulator, docs *docSet, best *ranking) {
	for doc := range docs.backward {
		score := scores[doc]
		scores[doc] = 0
		if score >= best.floor && score > 0 {
			best.offer(Hit{m.segment.ids[doc], score})
		}
	}
}

// TermScores returns, for each of ids, what each of q's terms adds to its score.
func (x Index) TermScores(q Query, ids []int64) [][]float64 {
	flat := make([]float64, len(ids)*len(q.terms))
	scores := make([][]float64, len(ids))
	for i := range ids {
		scores[i] = flat[i*len(q.terms) : (i+1)*len(q.terms)]
	}
	for _, m := range x.match(q) {
		for i, id := range ids {
			if doc, found := m.segment.find(id); found {
				for _, t := range m.terms {
					if at, found := slices.BinarySearch(t.docs, doc); found {
						scores[i][t.index] = m.termScore(t.weight, t.counts[at], doc)
					}
				}
			}
		}
	}
	return scores
}
