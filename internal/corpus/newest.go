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
	hits := s.newestInFile(limit, accept)
	newestFirst := func(a, b Hit) int { return memory.LatestFirst(a.Memory, b.Memory) }
	// Higher ids tend to be newer, so few of the later ones get as far as accept.
	for change := range s.memories.changes.Reverse {
		m := change.value
		hit := Hit{Memory: m}
		if at, _ := slices.BinarySearchFunc(hits, hit, newestFirst); at < limit && !m.IsRoot() && accept(m) {
			hits = slices.Insert(hits[:min(len(hits), limit-1)], at, hit)
		}
	}
	return hits
}

func (s *Snapshot) newestInFile(limit int, accept func(*memory.Memory) bool) (hits []Hit) {
	if s.file == nil || s.selected != nil && s.selected.IsEmpty() {
		return nil
	}
	for _, slot := range s.file.byRecency {
		if len(hits) >= limit {
			break
		}
		if (s.selected == nil || s.selected.Contains(slot)) && !s.memories.isMasked(s.memories.stored[slot]) {
			if m := s.memories.value(int(slot)); !m.IsRoot() && accept(m) {
				hits = append(hits, Hit{Memory: m})
			}
		}
	}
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
