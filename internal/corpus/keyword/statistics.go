package keyword

import (
	"iter"
	"slices"
	"sync"
)

// A part is some of an index's documents.
type part struct {
	docs        [][]ordinal // by segment, ascending
	documents   int
	totalLength int64
}

// ScoredAmong returns x with the scores that those documents would have in an index of their own. The others still match,
// and their scores mean nothing. ids is read once, by the first query. Add and Remove return an index without the limit.
func (x Index) ScoredAmong(ids iter.Seq[int64]) Index {
	return Index{segments: x.segments, part: sync.OnceValue(func() part {
		p := part{docs: make([][]ordinal, len(x.segments))}
		for id := range ids {
			for i, s := range x.segments {
				if doc, found := s.find(id); found {
					p.docs[i], p.documents, p.totalLength = append(p.docs[i], doc), p.documents+1, p.totalLength+int64(s.lengths[doc])
					break
				}
			}
		}
		for _, docs := range p.docs {
			slices.Sort(docs)
		}
		return p
	})}
}

// documentsPerSegment can be indexed in about the time that a query spends on one segment.
const documentsPerSegment = 8

// Narrowed returns x scored among ids, unless it is scored among some already. Other documents may no longer match:
// if those that count are few for its segments, it is a new index of them alone, for which document gives each.
func (x Index) Narrowed(ids iter.Seq[int64], document func(id int64) Document) Index {
	if x.part == nil {
		x = x.ScoredAmong(ids)
	}
	if x.part().documents > documentsPerSegment*len(x.segments) {
		return x
	}
	var docs []Document
	for i, s := range x.segments {
		for _, doc := range x.part().docs[i] {
			docs = append(docs, document(s.ids[doc]))
		}
	}
	return Index{}.Add(docs)
}

// size counts the documents that the statistics go by, and their words.
func (x Index) size() (documents int, totalLength int64) {
	if x.part != nil {
		return x.part().documents, x.part().totalLength
	}
	for _, s := range x.segments {
		documents += len(s.ids)
		totalLength += s.totalLength
	}
	return documents, totalLength
}

// holders counts those of them among the postings of a segment.
func (x Index) holders(segment int, p postings) (count int) {
	if x.part == nil {
		return len(p.docs)
	}
	short, long := x.part().docs[segment], p.docs
	if len(short) > len(long) {
		short, long = long, short
	}
	for _, doc := range short {
		if _, found := slices.BinarySearch(long, doc); found {
			count++
		}
	}
	return count
}
