package keyword

import (
	"iter"
	"slices"
)

// Holding yields the documents that have every word of a name, in no set order. A name without words has none.
// An index that is scored among some documents yields only those.
func (x Index) Holding(name string) iter.Seq[int64] {
	// The parts of a word and the compounds around it depend on its letter case and on its neighbours.
	words := slices.DeleteFunc(newAnalyzer().analyze(name), func(t token) bool { return t.role != stop && !t.role.countsTowardsLength() })
	return func(yield func(int64) bool) {
		if len(words) == 0 {
			return
		}
		var lists [][]ordinal
		for i, s := range x.segments {
			if lists = lists[:0]; x.part != nil {
				lists = append(lists, x.part().docs[i])
			}
			for _, word := range words {
				lists = append(lists, s.lookup(word.term).docs)
			}
			slices.SortFunc(lists, func(a, b []ordinal) int { return len(a) - len(b) })
			for _, doc := range lists[0] {
				lacking := slices.ContainsFunc(lists[1:], func(docs []ordinal) bool {
					_, found := slices.BinarySearch(docs, doc)
					return !found
				})
				if !lacking && !yield(s.ids[doc]) {
					return
				}
			}
		}
	}
}
