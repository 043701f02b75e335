package corpus

import (
	"math"
	"strings"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// A turn of a conversation is often found by the words around it: the question before
// it, or the reply. So a memory's score draws on those of its neighbours in metadata.thread.
const (
	// contextTurns is how many turns on each side count.
	contextTurns = 2
	// contextDecay is what is left of a neighbour's score with each step.
	contextDecay = 0.8
	// contextCosineShare is the share of that which a better cosine passes on. A keyword passes on all.
	contextCosineShare = 0.5
	// turnLengthWeight sets longer turns before short ones such as "Thanks!", which score only through their neighbours.
	turnLengthWeight = 0.07
	// speakerWeight is the cosine that a turn gains if the query names who said it.
	speakerWeight = 0.1
)

// A neighbourTurn is a memory near another in its thread, with the share of its score that the other gets.
type neighbourTurn struct {
	id     int64
	weight float64
}

// neighbourTurns returns m's nearest neighbours that the query accepts. Context never crosses an access boundary.
func (s *Snapshot) neighbourTurns(m *memory.Memory, accept func(*memory.Memory) bool) (found []neighbourTurn) {
	const mostLookedAt = 8 * contextTurns
	for _, walk := range []func(threadKey, func(threadKey) bool){s.threads.Descend, s.threads.Ascend} {
		for i, other := range s.beside(m, walk, contextTurns, mostLookedAt, accept) {
			found = append(found, neighbourTurn{other.ID, math.Pow(contextDecay, float64(i+1))})
		}
	}
	return found
}

// spoken is a memory's text as a transcript has it: a turn's comes after its speaker.
func spoken(m *memory.Memory) string {
	if m.IsTurn() {
		return m.Passage()
	}
	return m.Content
}

// speakers tells whether a query names the label that a turn opens with, as in "Ana: see you at noon".
type speakers struct {
	query keyword.Query
	named map[string]bool
}

func (s speakers) bonus(m *memory.Memory) float64 {
	const longestLabel = 40
	text := spoken(m)
	label, _, found := strings.Cut(text[:min(len(text), longestLabel)], ": ")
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
func (e evidence) withContext(m *memory.Memory, neighbourTurns []neighbourTurn, known map[int64]evidence, speakers speakers) (similarity *float64, keywordScore float64) {
	for i, score := range e.terms {
		for _, l := range neighbourTurns {
			score = max(score, l.weight*known[l.id].terms[i])
		}
		keywordScore += score
	}
	if e.cosine == nil || len(neighbourTurns) == 0 {
		return e.cosine, keywordScore
	}
	lift := 0.0
	for _, l := range neighbourTurns {
		if neighbourCosine := known[l.id].cosine; neighbourCosine != nil {
			lift = max(lift, contextCosineShare*l.weight*(*neighbourCosine-*e.cosine))
		}
	}
	const usualBytes, longestBytes = 120, 480
	substance := turnLengthWeight * math.Log(float64(min(len(spoken(m)), longestBytes))/usualBytes)
	return new(max(-1, min(1, *e.cosine+lift+substance+speakers.bonus(m)))), keywordScore
}
