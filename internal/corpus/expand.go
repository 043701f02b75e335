package corpus

import (
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
)

// expand adds to a search's words their other endings and near matches, going only by the memories that it accepts.
func (s *Snapshot) expand(words keyword.Query, q Query) keyword.Query {
	index := s.text
	if ids, few := s.fewConcerning(q.Subject); few { // spares asking about each of the other subjects' memories
		index = index.ScoredAmong(slices.Values(ids))
	}
	return index.Expand(words, func(id int64) bool {
		m := s.Get(id)
		return m != nil && q.Accept(m)
	})
}
