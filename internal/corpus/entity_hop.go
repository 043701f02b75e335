package corpus

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// maxRareHolders is the most other accepted memories that have the words of a rare entity.
	maxRareHolders = 8
	// SharingEntities is part of a search, so it reads only the start of a text, its first mentions, and a few other texts.
	maxSharedBytes, maxSharedMentions, maxSharedTexts = 2000, 16, 6
	// maxHops is how many memories the first hit may lift.
	maxHops = 2
	// hopLift is the part of its distance to the first hit's score that such a memory makes up.
	hopLift = 0.6
	// leastHopCosine to the query is needed by a memory that adds none of its words.
	leastHopCosine = 0.3
)

// SharingEntities returns the best accepted memories, up to limit, that mention a rare entity of m's, which one of the two
// does without doubt. score rates a memory, or turns it down. It keeps nothing.
func (s *Snapshot) SharingEntities(m *memory.Memory, limit int, accept func(*memory.Memory) bool, score func(*memory.Memory) (Hit, bool)) (best []Hit) {
	others := func(other *memory.Memory) bool { return other.ID != m.ID && accept(other) }
	mentions, rare := openingMentions(m), map[int64][]entity.Mention{}
	var holders []Hit
	for _, mention := range mentions[:min(len(mentions), maxSharedMentions)] {
		for _, holder := range s.holding(mention.Text, maxRareHolders, others) {
			if rare[holder.ID] == nil {
				if hit, wanted := score(holder); wanted {
					holders = append(holders, hit)
				}
			}
			rare[holder.ID] = append(rare[holder.ID], mention)
		}
	}
	sortHits(holders)
	for _, hit := range holders[:min(len(holders), maxSharedTexts)] {
		if len(best) < limit && shareAny(rare[hit.Memory.ID], openingMentions(hit.Memory)) {
			best = append(best, hit)
		}
	}
	return best
}

func openingMentions(m *memory.Memory) []entity.Mention {
	text := entityText(m)
	if len(text) > maxSharedBytes {
		text = text[:maxSharedBytes]
		text = cmp.Or(strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }), text)
	}
	return entity.Find(text)
}

func shareAny(some, others []entity.Mention) bool {
	return slices.ContainsFunc(some, func(a entity.Mention) bool {
		return slices.ContainsFunc(others, func(b entity.Mention) bool { return a.Key == b.Key && (!a.Doubtful || !b.Doubtful) })
	})
}

// withSecondHop lifts, or brings in, the best memories that share a rare entity with the first of the sorted hits, which stays first.
// It leaves alone a search whose first hit is not relevant, and one that has no vector or sets the legs' weights.
func (s *Snapshot) withSecondHop(hits []Hit, q Query, words keyword.Query) []Hit {
	if len(hits) == 0 || !hits[0].Relevant || q.Vector == nil || q.VectorWeight != nil {
		return hits
	}
	first := hits[0]
	hops := s.SharingEntities(first.Memory, maxHops, q.Accept, func(m *memory.Memory) (Hit, bool) {
		cosine := s.Cosine(q.Vector, m.ID)
		if near := cosine != nil && *cosine >= leastHopCosine; !near && !s.completes(m, first.Memory, words) {
			return Hit{}, false
		}
		if i := slices.IndexFunc(hits, func(hit Hit) bool { return hit.Memory.Same(m) }); i >= 0 {
			return hits[i], true
		}
		return Hit{Memory: m, Cosine: cosine, Score: min(first.Score, q.withDate(fuse(cosine, 0, 1, vectorWeight), m))}, true
	})
	for _, hop := range hops {
		hop.Score += hopLift * (first.Score - hop.Score)
		hits = append(slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Memory.Same(hop.Memory) }), hop)
	}
	sortHits(hits[1:])
	return hits
}

// completes reports whether m has a word of the query that first lacks.
func (s *Snapshot) completes(m, first *memory.Memory, words keyword.Query) bool {
	scores := s.text.TermScores(words, []int64{m.ID, first.ID})
	for i, score := range scores[0] {
		if score > 0 && scores[1][i] == 0 {
			return true
		}
	}
	return false
}
