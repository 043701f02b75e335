package corpus

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// A turn of a conversation is often found by the words around it: the question before
// it, or the reply. So memories that share metadata.thread lend context to their neighbours.
const (
	// lendingReach is how many turns on each side lend.
	lendingReach = 2
	// lendingDecay is what is left of a neighbour's score with each step.
	lendingDecay = 0.8
	// cosineLending is the share of that which a better cosine passes on. A keyword passes on all.
	cosineLending = 0.5
	// substanceWeight sets longer turns before short ones such as "Thanks!", which borrow everything.
	substanceWeight = 0.07
	// speakerWeight is the cosine that a turn gains if the query names who said it.
	speakerWeight = 0.1
)

func threadKey(m *memory.Memory) hashedID {
	return hashedID{maphash.Comparable(hashSeed, [2]string{m.Project, m.Metadata.Thread()}), m.ID}
}

// A lender is a neighbour in a thread.
type lender struct {
	id     int64
	weight float64
}

// lenders returns m's nearest neighbours that the query accepts. Context never crosses an access boundary.
func (s *Snapshot) lenders(m *memory.Memory, accept func(*memory.Memory) bool) (found []lender) {
	if m.Metadata.Thread() == "" {
		return nil
	}
	const mostLookedAt = 8 * lendingReach
	key := threadKey(m)
	for _, walk := range []func(hashedID, func(hashedID) bool){s.threads.Descend, s.threads.Ascend} {
		steps, lookedAt := 0, 0
		walk(key, func(entry hashedID) bool {
			if entry.hash != key.hash {
				return false
			}
			if other := s.Get(entry.id); other != m && accept(other) && m.SameAudience(other.Access) && slices.Equal(m.Subjects, other.Subjects) {
				steps++
				found = append(found, lender{other.ID, math.Pow(lendingDecay, float64(steps))})
			}
			lookedAt++
			return steps < lendingReach && lookedAt < mostLookedAt
		})
	}
	return found
}

// speakers tells whether a query names the label that a turn opens with, as in "Ana: see you at noon".
type speakers struct {
	query keyword.Query
	named map[string]bool
}

func (s speakers) bonus(m *memory.Memory) float64 {
	const longestLabel = 40
	label, _, found := strings.Cut(m.Content[:min(len(m.Content), longestLabel)], ": ")
	if !found {
		return 0
	}
	if _, known := s.named[label]; !known {
		s.named[label] = s.query.Covers(keyword.ParseQuery(label))
	}
	if s.named[label] {
		return speakerWeight
	}
	return 0
}

// evidence is what the two legs know of one memory.
type evidence struct {
	cosine *float64
	terms  []float64 // each query term's BM25 score
}

// withContext returns the similarity and keyword score of a memory, with each term counted where it scores best.
func (e evidence) withContext(m *memory.Memory, lenders []lender, known map[int64]evidence, speakers speakers) (similarity *float64, keywordScore float64) {
	for i, score := range e.terms {
		for _, l := range lenders {
			score = max(score, l.weight*known[l.id].terms[i])
		}
		keywordScore += score
	}
	if e.cosine == nil || len(lenders) == 0 {
		return e.cosine, keywordScore
	}
	lift := 0.0
	for _, l := range lenders {
		if lent := known[l.id].cosine; lent != nil {
			lift = max(lift, cosineLending*l.weight*(*lent-*e.cosine))
		}
	}
	const usualBytes, longestBytes = 120, 480
	substance := substanceWeight * math.Log(float64(min(len(m.Content), longestBytes))/usualBytes)
	return new(max(-1, min(1, *e.cosine+lift+substance+speakers.bonus(m)))), keywordScore
}
