package keyword

import (
	"iter"
	"slices"
)

// Holding yields the documents that have every word of a name, in no set order. A name without words has none.
func (x Index) Holding(name string) iter.Seq[int64] {
	// The parts of a word and the compounds around it depend on its letter case and on its neighbours.
	words := slices.DeleteFunc(newAnalyzer().analyze(name), func(t token) bool { return t.role != stop && !t.role.countsTowardsLength() })
	return func(yield func(int64) bool) {
		if len(words) == 0 {
			return
		}
		lists := make([][]ordinal, len(words))
		for _, s := range x.segments {
			for i, word := range words {
				lists[i] = s.lookup(word.term).docs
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
