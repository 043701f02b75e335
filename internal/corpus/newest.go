package corpus

import (
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// HasWords reports whether a query has anything to search for, which "*" has not.
func HasWords(query string) bool { return !keyword.ParseQuery(query).Empty() }

// HasTopic reports whether a query asks for more than an account of what happened.
func HasTopic(query string) bool { return keyword.HasTopic(query) }

// Newest returns the newest memories that are accepted, as hits without a score.
func (s *Snapshot) Newest(limit int, accept func(*memory.Memory) bool) []Hit {
	var hits []Hit
	newestFirst := func(a, b Hit) int { return memory.LatestFirst(a.Memory, b.Memory) }
	// Higher ids tend to be newer, so few of the later ones get as far as accept.
	s.memories.Reverse(func(_ int64, m *memory.Memory) bool {
		hit := Hit{Memory: m}
		if at, _ := slices.BinarySearchFunc(hits, hit, newestFirst); at < limit && !m.IsRoot() && accept(m) {
			hits = slices.Insert(hits[:min(len(hits), limit-1)], at, hit)
		}
		return true
	})
	return hits
}

// everything answers a query without words, which every memory matches in full.
func (s *Snapshot) everything(q Query) []Hit {
	hits := s.Newest(q.Limit, q.Accept)
	for i, hit := range hits {
		hits[i].Score, hits[i].Cosine, hits[i].Relevant = 1, s.Cosine(q.Vector, hit.Memory.ID), true
	}
	return hits
}
