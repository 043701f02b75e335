package keyword

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/memweir/memweir/internal/flat"
)

// An ordinal is the position of a document in its segment.
type ordinal = uint16

// A segment is an inverted index in flat arrays, which the garbage collector need not scan.
type segment struct {
	ids         []int64   // by ordinal
	lengths     []uint32  // by ordinal
	byID        []ordinal // in order of ID
	totalLength int64

	terms  []term    // ascending
	starts []uint32  // the postings of terms[i] are starts[i]:starts[i+1] of docs and counts
	docs   []ordinal // ascending within a term
	counts []uint8   // saturating; BM25 has levelled off long before

	vocabulary vocabulary
	file       *flat.File // keeps mapped arrays valid; nil if there are none
}

// postings are the documents of one segment that hold a term, and how often each does.
type postings struct {
	docs   []ordinal
	counts []uint8
}

// newSegment returns an empty segment with room for the given numbers of entries.
func newSegment(documents, terms, postings int) *segment {
	return &segment{
		ids:     slices.Grow([]int64(nil), documents),
		lengths: slices.Grow([]uint32(nil), documents),
		terms:   slices.Grow([]term(nil), terms),
		starts:  append(slices.Grow([]uint32(nil), terms+1), 0),
		docs:    slices.Grow([]ordinal(nil), postings),
		counts:  slices.Grow([]uint8(nil), postings),
	}
}

func (s *segment) appendDocument(id int64, length uint32) {
	s.ids = append(s.ids, id)
	s.lengths = append(s.lengths, length)
	s.totalLength += int64(length)
}

// appendPostings adds to the term being written, shifting each ordinal by offset.
func (s *segment) appendPostings(p postings, offset ordinal) {
	for _, doc := range p.docs {
		s.docs = append(s.docs, doc+offset)
	}
	s.counts = append(s.counts, p.counts...)
}

// endTerm files the postings appended since the last call under t. A term with none is left out.
func (s *segment) endTerm(t term) {
	if end := uint32(len(s.docs)); end > s.starts[len(s.terms)] {
		s.terms = append(s.terms, t)
		s.starts = append(s.starts, end)
	}
}

// seal finishes a segment, which must not change afterwards.
func (s *segment) seal() *segment {
	s.terms, s.starts = trim(s.terms), trim(s.starts)
	s.docs, s.counts = trim(s.docs), trim(s.counts)
	s.byID = make([]ordinal, len(s.ids))
	for i := range s.byID {
		s.byID[i] = ordinal(i)
	}
	slices.SortFunc(s.byID, func(a, b ordinal) int { return cmp.Compare(s.ids[a], s.ids[b]) })
	return s
}

// trim gives back spare capacity where that is worth a copy.
func trim[T any](s []T) []T {
	if cap(s)-len(s) > len(s)/8 {
		return slices.Clone(s)
	}
	return s
}

func (s *segment) postingsAt(i int) postings {
	from, to := s.starts[i], s.starts[i+1]
	return postings{s.docs[from:to], s.counts[from:to]}
}

func (s *segment) lookup(t term) postings {
	if i, found := searchHashes(s.terms, t); found {
		return s.postingsAt(i)
	}
	return postings{}
}

// searchHashes is a binary search that first guesses the place, as hashes are evenly spread. In a
// large index the time goes into cache misses, and two guesses take the place of about ten of them.
func searchHashes(terms []term, t term) (at int, found bool) {
	if len(terms) == 0 {
		return 0, false
	}
	places := func(distance term) int {
		high, _ := bits.Mul64(uint64(distance), uint64(len(terms)))
		return int(high)
	}
	if at = places(t); terms[at] < t {
		at = min(at+places(t-terms[at]), len(terms)-1)
	} else {
		at = max(at-places(terms[at]-t), 0)
	}
	from, to := at, at+1
	for step := 4; from > 0 && terms[from] > t; step *= 2 {
		from, to = max(from-step, 0), from
	}
	for step := 4; to < len(terms) && terms[to-1] < t; step *= 2 {
		from, to = to, min(to+step, len(terms))
	}
	at, found = slices.BinarySearch(terms[from:to], t)
	return from + at, found
}

func (s *segment) find(id int64) (ordinal, bool) {
	if id < s.ids[s.byID[0]] || id > s.ids[s.byID[len(s.byID)-1]] {
		return 0, false
	}
	if guess := id - s.ids[s.byID[0]]; guess < int64(len(s.ids)) && s.ids[guess] == id { // as where no id is missing
		return ordinal(guess), true
	}
	i, found := slices.BinarySearchFunc(s.byID, id, func(doc ordinal, id int64) int { return cmp.Compare(s.ids[doc], id) })
	return s.byID[i], found
}

// merge returns a segment with the documents of a, then those of b.
func merge(a, b *segment) *segment {
	s := newSegment(len(a.ids)+len(b.ids), len(a.terms)+len(b.terms), len(a.docs)+len(b.docs))
	s.ids = append(append(s.ids, a.ids...), b.ids...)
	s.lengths = append(append(s.lengths, a.lengths...), b.lengths...)
	s.totalLength, s.vocabulary = a.totalLength+b.totalLength, a.vocabulary.union(b.vocabulary)
	for i, j := 0, 0; i < len(a.terms) || j < len(b.terms); {
		t := min(a.termAt(i), b.termAt(j))
		if i < len(a.terms) && a.terms[i] == t {
			s.appendPostings(a.postingsAt(i), 0)
			i++
		}
		if j < len(b.terms) && b.terms[j] == t {
			s.appendPostings(b.postingsAt(j), ordinal(len(a.ids)))
			j++
		}
		s.endTerm(t)
	}
	return s.seal()
}

// termAt returns the greatest possible term when i is past the end.
func (s *segment) termAt(i int) term {
	if i < len(s.terms) {
		return s.terms[i]
	}
	return ^term(0)
}

// without returns a segment that lacks the given documents: s itself if it holds none of them.
func (s *segment) without(ids []int64) *segment {
	removed := make([]bool, len(s.ids))
	count := 0
	for _, id := range ids {
		if doc, found := s.find(id); found && !removed[doc] {
			removed[doc] = true
			count++
		}
	}
	if count == 0 {
		return s
	}
	kept := newSegment(len(s.ids)-count, len(s.terms), len(s.docs))
	renumbered := make([]ordinal, len(s.ids))
	for doc, id := range s.ids {
		if !removed[doc] {
			renumbered[doc] = ordinal(len(kept.ids))
			kept.appendDocument(id, s.lengths[doc])
		}
	}
	for i, t := range s.terms {
		p := s.postingsAt(i)
		for j, doc := range p.docs {
			if !removed[doc] {
				kept.docs = append(kept.docs, renumbered[doc])
				kept.counts = append(kept.counts, p.counts[j])
			}
		}
		kept.endTerm(t)
	}
	kept.vocabulary = s.vocabulary.heldBy(kept)
	return kept.seal()
}
