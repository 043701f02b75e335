package keyword

import (
	"cmp"
	"iter"
	"math/bits"
)

// A docSet has a bit for each document of a segment.
type docSet [maxSegmentDocs / 64]uint64

func (d *docSet) add(doc ordinal) { d[doc/64%ordinal(len(d))] |= 1 << (doc % 64) }

func (d *docSet) has(doc ordinal) bool { return d[doc/64%ordinal(len(d))]&(1<<(doc%64)) != 0 }

// backward yields the documents, the last first.
func (d *docSet) backward(yield func(ordinal) bool) {
	for i := len(d) - 1; i >= 0; i-- {
		for word := d[i]; word != 0; {
			bit := bits.Len64(word) - 1
			if word &^= 1 << bit; !yield(ordinal(i*64 + bit)) {
				return
			}
		}
	}
}

// Within returns x for queries that accept no other documents than these, which they then pass over
// at little cost. Scores stay as they are. It is quickest if the ids ascend.
func (x Index) Within(ids iter.Seq[int64]) Index {
	if x.only = map[*segment]*docSet{}; len(x.segments) == 0 {
		return x
	}
	at, docs := 0, (*docSet)(nil)
	for id := range ids {
		for range x.segments {
			if doc, found := x.segments[at].find(id); found {
				if docs = cmp.Or(docs, x.only[x.segments[at]]); docs == nil {
					docs = new(docSet)
					x.only[x.segments[at]] = docs
				}
				docs.add(doc)
				break
			}
			at, docs = (at+1)%len(x.segments), nil
		}
	}
	return x
}

// skips reports whether Within has left none of a segment's documents.
func (x Index) skips(s *segment) bool { return x.only != nil && x.only[s] == nil }
