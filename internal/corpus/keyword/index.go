// Package keyword is the keyword leg of hybrid search: an immutable BM25 index.
//
// An index is a list of segments, which are never changed and so are shared between an index and
// those derived from it. Segments hold only counts. Everything that depends on the whole collection
// is worked out for each query, so a score does not depend on how documents fell into segments.
package keyword

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// limits bound the size of a segment, and with it the time of one merge.
type limits struct {
	docs      int // at most maxSegmentDocs
	postings  int // of a merged segment
	textBytes int // a new segment takes no further document once it has this much text
}

const maxSegmentDocs = 1 << 14

var defaultLimits = limits{docs: maxSegmentDocs, postings: 1 << 19, textBytes: 4 << 20}

// An Index is immutable and safe for concurrent use. The zero value is empty.
type Index struct {
	segments []*segment
	// part, unless nil, gives the documents that the statistics go by.
	part func() part
	// only, unless nil, has the documents that a query may accept. See Within.
	only map[*segment]*docSet
}

// A Document is a text to be found by its ID.
type Document struct {
	ID   int64
	Text string
	// Tags find it as its own words do, but do not make it longer.
	Tags []string
}

// Add returns an index that also holds docs, at an amortised cost that follows len(docs).
// IDs may come in any order, but must be unique and not yet in x.
func (x Index) Add(docs []Document) Index { return x.add(docs, defaultLimits) }

func (x Index) add(docs []Document, limit limits) Index {
	segments := slices.Clone(x.segments)
	for _, s := range buildSegments(limit.batches(docs)) {
		segments = limit.insert(segments, s)
	}
	return Index{segments: segments}
}

// Remove returns an index with no trace of the given documents, and ignores IDs that x lacks.
// It rewrites each segment that holds one.
func (x Index) Remove(ids []int64) Index {
	var segments []*segment
	for _, s := range x.segments {
		if s = s.without(ids); len(s.ids) > 0 {
			segments = defaultLimits.insert(segments, s)
		}
	}
	return Index{segments: segments}
}

// Bytes returns the heap that x keeps alive, including what it shares with other indexes.
func (x Index) Bytes() int64 {
	total := sliceBytes(x.segments)
	for _, s := range x.segments {
		total += int64(unsafe.Sizeof(*s)) + sliceBytes(s.ids) + sliceBytes(s.lengths) + sliceBytes(s.byID) +
			sliceBytes(s.terms) + sliceBytes(s.starts) + sliceBytes(s.docs) + sliceBytes(s.counts) +
			int64(len(s.vocabulary.text)) + sliceBytes(s.vocabulary.ends)
	}
	return total
}

func sliceBytes[T any](s []T) int64 {
	var element T
	return int64(cap(s)) * int64(unsafe.Sizeof(element))
}

// batches cuts docs into runs that each fit one segment.
func (l limits) batches(docs []Document) [][]Document {
	var batches [][]Document
	for len(docs) > 0 {
		n := 0
		for size := 0; n < min(len(docs), l.docs) && size < l.textBytes; n++ {
			size += len(docs[n].Text)
		}
		batches, docs = append(batches, docs[:n]), docs[n:]
	}
	return batches
}

func buildSegments(batches [][]Document) []*segment {
	segments := make([]*segment, len(batches))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i, batch := range batches {
		slots <- struct{}{}
		group.Go(func() {
			segments[i] = buildSegment(batch)
			<-slots
		})
	}
	group.Wait()
	return segments
}

// insert adds s to segments, in place. Like the carry of a binary counter, it merges s with a segment
// of the same magnitude for as long as there is one and the result is within the limits.
func (l limits) insert(segments []*segment, s *segment) []*segment {
	for {
		i := slices.IndexFunc(segments, func(other *segment) bool { return l.shouldMerge(other, s) })
		if i < 0 {
			return append(segments, s)
		}
		s = merge(segments[i], s)
		segments = slices.Delete(segments, i, i+1)
	}
}

func (l limits) shouldMerge(a, b *segment) bool {
	return magnitude(a) == magnitude(b) && len(a.ids)+len(b.ids) <= l.docs && len(a.docs)+len(b.docs) <= l.postings
}

func magnitude(s *segment) int { return bits.Len(uint(len(s.ids) + len(s.docs))) }
