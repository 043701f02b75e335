package corpus

import (
	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/entity"
)

// expand adds to a search's words their other endings and near matches, going only by the memories that it accepts.
func (s *Snapshot) expand(words keyword.Query, q Query) keyword.Query {
	// Where the vector finds what an ordinary word means, the words that look like it only add noise.
	meant := func(word string) bool { return q.Vector != nil && q.VectorWeight == nil && entity.IsOrdinary(word) }
	return s.text.Expand(words, meant, func(id int64) bool { return s.accepted(id, q.Accept) != nil })
}
