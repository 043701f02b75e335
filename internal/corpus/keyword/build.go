package keyword

import (
	"maps"
	"math"
	"slices"
)

// An inverter collects the postings of each term from documents given in order.
type inverter struct {
	terms map[term]*postings
	total int
}

func buildSegment(docs []Document) *segment {
	words := newAnalyzer()
	inverted := inverter{terms: map[term]*postings{}}
	lengths := make([]uint32, len(docs))
	for i, doc := range docs {
		for _, t := range words.analyze(doc.Text) {
			inverted.count(t.term, ordinal(i))
			if t.role.countsTowardsLength() {
				lengths[i]++
			}
		}
		for _, tag := range doc.Tags {
			for _, t := range words.analyze(tag) {
				inverted.count(t.term, ordinal(i))
			}
		}
	}
	s := newSegment(len(docs), len(inverted.terms), inverted.total)
	for i, doc := range docs {
		// A document of stop words alone still has a length, so the mean is never zero.
		s.appendDocument(doc.ID, max(lengths[i], 1))
	}
	for _, t := range slices.Sorted(maps.Keys(inverted.terms)) {
		s.appendPostings(*inverted.terms[t], 0)
		s.endTerm(t)
	}
	return s.seal()
}

func (v *inverter) count(t term, doc ordinal) {
	p := v.terms[t]
	if p == nil {
		p = &postings{}
		v.terms[t] = p
	}
	if last := len(p.docs) - 1; last < 0 || p.docs[last] != doc {
		p.docs, p.counts = append(p.docs, doc), append(p.counts, 1)
		v.total++
	} else if p.counts[last] < math.MaxUint8 {
		p.counts[last]++
	}
}
