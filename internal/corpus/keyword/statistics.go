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

// Narrowed returns x scored among ids, unless it is scored among some already, without the segments that hold none of those.
// It is only for queries, and other documents may no longer match.
func (x Index) Narrowed(ids iter.Seq[int64]) Index {
	if x.part == nil {
		x = x.ScoredAmong(ids)
	}
	var segments []*segment
	kept := x.part()
	kept.docs = nil
	for i, docs := range x.part().docs {
		if len(docs) > 0 {
			segments, kept.docs = append(segments, x.segments[i]), append(kept.docs, docs)
		}
	}
	return Index{segments: segments, part: func() part { return kept }}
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
