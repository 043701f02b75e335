package service

import (
	"slices"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// shortPackHits is the number up to which a pack is filled with hits that are not relevant.
const shortPackHits = 5

const (
	mostDeadEnds = 5
	// mostExcludedHits bounds how much further a pack looks for hits that are not excluded.
	mostExcludedHits = 25
)

// without returns the first hits that are not excluded.
func without(hits []corpus.Hit, excluded map[int64]bool, limit int) []corpus.Hit {
	return pageOf(slices.DeleteFunc(hits, func(hit corpus.Hit) bool { return excluded[hit.Memory.ID] }), 0, limit)
}

func isRelevant(hit corpus.Hit) bool { return hit.Relevant }

// isUnrelated reports whether nothing speaks for the hit.
func isUnrelated(hit corpus.Hit) bool { return !hit.Relevant && hit.Unrelated() }

// asRelevant marks hits that answer the query by their time, whatever they say.
func asRelevant(hits []corpus.Hit) []corpus.Hit {
	for i := range hits {
		hits[i].Relevant = true
	}
	return hits
}

// shortened keeps the relevant hits, and the best of the others while there are fewer than fill.
func shortened(hits []corpus.Hit, fill int) (kept []corpus.Hit) {
	for _, hit := range hits {
		if hit.Relevant {
			fill--
		}
	}
	for _, hit := range hits {
		if !hit.Relevant {
			if fill--; fill < 0 {
				continue
			}
		}
		kept = append(kept, hit)
	}
	return kept
}

// newest gives the turns of conversations only the places that other memories leave.
func (f contextFinder) newest(limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	hits := f.snapshot.Where(memory.FacetNoTurn, memory.FacetBoosted).NewestBoosted(limit, func(m *memory.Memory) bool { return (!m.IsTurn() || m.Boost > 0) && accept(m) })
	if len(hits) < limit {
		hits = append(hits, f.snapshot.Where(memory.FacetTurn).NewestBoosted(limit-len(hits), func(m *memory.Memory) bool { return m.IsTurn() && m.Boost == 0 && accept(m) })...)
	}
	return hits
}

// search keeps the turns of conversations, which are many, from crowding out facts. Relevant
// facts get up to half of the places, and one that was drawn from a turn comes before it.
func (f contextFinder) search(limit int, accept func(*memory.Memory) bool) []corpus.Hit {
	query := corpus.Query{Text: f.text, Vector: f.vector, Limit: limit, Subject: f.subject, Accept: accept, BeyondModel: beyondModel(f.snapshot, f.text)}
	hits := f.snapshot.SearchBoosted(query)
	if !slices.ContainsFunc(hits, func(hit corpus.Hit) bool { return hit.Memory.IsTurn() }) {
		return hits
	}
	if len(hits) == limit {
		query.Limit, query.Accept = (limit+1)/2, func(m *memory.Memory) bool { return !m.IsTurn() && accept(m) }
		for _, fact := range f.snapshot.Where(memory.FacetNoTurn).SearchBoosted(query) {
			if fact.Relevant && !slices.ContainsFunc(hits, func(hit corpus.Hit) bool { return hit.Memory.Same(fact.Memory) }) {
				hits = append(hits, fact)
			}
		}
	}
	f.factsBeforeSources(hits)
	for i := len(hits) - 1; i > 0 && len(hits) > limit; i-- {
		if hits[i].Memory.IsTurn() {
			hits = slices.Delete(hits, i, i+1)
		}
	}
	return hits[:min(len(hits), limit)]
}

// factsBeforeSources moves each relevant fact to just before the first turn that it references, whose score it takes.
func (f contextFinder) factsBeforeSources(hits []corpus.Hit) {
	for i, fact := range hits {
		if fact.Memory.IsTurn() || !fact.Relevant {
			continue
		}
		sources := map[int64]bool{}
		for _, link := range f.snapshot.Links(fact.Memory.ID) {
			sources[link.To] = sources[link.To] || link.Type == memory.LinkReferences
		}
		if at := slices.IndexFunc(hits[:i], func(hit corpus.Hit) bool { return hit.Memory.IsTurn() && sources[hit.Memory.ID] }); at >= 0 {
			fact.Score = hits[at].Score
			copy(hits[at+1:], hits[at:i])
			hits[at] = fact
		}
	}
}
