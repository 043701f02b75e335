package corpus

import (
	"cmp"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// candidatesPerLeg is the least number that each leg offers for fusion.
	candidatesPerLeg = 50
	// vectorWeight is the cosine's share of a score; the keyword leg has the rest.
	vectorWeight = 0.5
	// coverageCurve makes a small part of the query count for less than its share.
	coverageCurve = 1.5
)

// A Query is one hybrid search.
type Query struct {
	Text   string
	Vector []int16 // nil searches by keyword alone
	Limit  int
	// VectorWeight, from 0 to 1, is the cosine's share of a score. Nil is the usual one.
	VectorWeight *float64
	// Accept holds every filter, state and access included. Both legs ask it before their cut.
	Accept func(*memory.Memory) bool
}

// A Hit is one result.
type Hit struct {
	Memory *memory.Memory
	Cosine *float64 // nil where there is no vector to compare
	Score  float64  // between 0 and 1; only its order means anything
}

// Search returns the best memories by both legs' scores together, with ties to the newer.
// Of two in open conflict, the newer comes first.
func (s *Snapshot) Search(q Query) []Hit {
	words := keyword.ParseQuery(q.Text)
	ids := s.candidates(words, q, max(candidatesPerLeg, 2*q.Limit))
	scores, full := s.text.Scores(words, ids), s.text.FullScore(words)
	if len(ids) > 0 {
		full = max(full, slices.Max(scores))
	}
	hits := make([]Hit, len(ids))
	for i, id := range ids {
		hits[i] = Hit{Memory: s.Get(id), Cosine: s.Cosine(q.Vector, id)}
		hits[i].Score = fuse(hits[i].Cosine, scores[i], full, *cmp.Or(q.VectorWeight, new(vectorWeight)))
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), memory.NewestFirst(a.Memory, b.Memory))
	})
	return s.newerFirst(hits, q)
}

// fuse measures the keyword score against a full match, not against the best hit,
// so that one stray word in common does not outrank a memory that means the same.
func fuse(cosine *float64, keywordScore, fullScore, weight float64) float64 {
	coverage := 0.0
	if keywordScore > 0 {
		coverage = math.Pow(keywordScore/fullScore, coverageCurve)
	}
	similarity := coverage // the best guess for a memory that waits for its vector
	if cosine != nil {
		similarity = *cosine
	}
	return (weight*(similarity+1) + (1-weight)*coverage) / (1 + weight)
}

// Neighbours returns the q.Limit nearest memories by vector and as many by keyword, by ascending id.
func (s *Snapshot) Neighbours(q Query) []*memory.Memory {
	var found []*memory.Memory
	for _, id := range s.candidates(keyword.ParseQuery(q.Text), q, q.Limit) {
		found = append(found, s.Get(id))
	}
	return found
}

func (s *Snapshot) candidates(words keyword.Query, q Query, perLeg int) []int64 {
	accept := func(id int64) bool {
		m := s.Get(id)
		return m != nil && m.Content != "" && q.Accept(m)
	}
	var ids []int64
	for _, hit := range s.text.TopK(words, perLeg, accept) {
		ids = append(ids, hit.ID)
	}
	if q.Vector != nil {
		acceptScored := func(id int64) bool {
			_, scored := s.rows.Get(id)
			return scored && accept(id)
		}
		for _, hit := range s.vectors.TopK(q.Vector, perLeg, acceptScored) {
			ids = append(ids, hit.Label)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Remote reports whether a hit of the usual weight has next to nothing in common with the query.
func (h Hit) Remote() bool { return h.Cosine != nil && h.Score < fuse(new(0.2), 0, 1, vectorWeight) }
