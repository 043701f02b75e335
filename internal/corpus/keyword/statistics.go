package keyword

import (
	"iter"
	"sync"
)

// A part is some of an index's documents.
type part struct {
	has         [][]bool // by segment and ordinal
	documents   int
	totalLength int64
}

// ScoredAmong returns x with the scores that those documents would have in an index of their own. The others still match,
// and their scores mean nothing. ids is read once, by the first query. Add and Remove return an index without the limit.
func (x Index) ScoredAmong(ids iter.Seq[int64]) Index {
	return Index{segments: x.segments, part: sync.OnceValue(func() part {
		p := part{has: make([][]bool, len(x.segments))}
		for i, s := range x.segments {
			p.has[i] = make([]bool, len(s.ids))
		}
		for id := range ids {
			for i, s := range x.segments {
				if doc, found := s.find(id); found {
					p.has[i][doc], p.documents, p.totalLength = true, p.documents+1, p.totalLength+int64(s.lengths[doc])
					break
				}
			}
		}
		return p
	})}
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
	has := x.part().has[segment]
	for _, doc := range p.docs {
		if has[doc] {
			count++
		}
	}
	return count
}
