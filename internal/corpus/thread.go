package corpus

import (
	"slices"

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
)

// A neighbourTurn is a memory near another in its thread, with the share of its score that the other gets.
type neighbourTurn struct {
	id      int64
	weight  float64
	earlier bool
}

// neighbourTurns returns m's nearest neighbours that the query accepts, on each side the nearest first.
// Context never crosses an access boundary.
func (s *Snapshot) neighbourTurns(m *memory.Memory, accept func(*memory.Memory) bool) (found []neighbourTurn) {
	const mostLookedAt = 8 * contextTurns
	if m.Metadata.Thread() == "" {
		return nil
	}
	found = make([]neighbourTurn, 0, 2*contextTurns)
	for side, walk := range []threadWalk{s.threads.descend, s.threads.ascend} {
		weight := 1.0
		for _, other := range s.beside(m, walk, contextTurns, mostLookedAt, accept) {
			weight *= contextDecay
			found = append(found, neighbourTurn{other.ID, weight, side == 0})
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

// withContext counts each term where it scores best, and lets a neighbour's better cosine lift the memory's own.
func (e evidence) withContext(neighbourTurns []neighbourTurn, known map[int64]evidence) evidence {
	if len(neighbourTurns) == 0 {
		return e
	}
	terms, lift := slices.Clone(e.terms), 0.0
	for _, l := range neighbourTurns {
		other := known[l.id]
		for i, score := range other.terms {
			terms[i] = max(terms[i], l.weight*score)
		}
		if e.cosine != nil && other.cosine != nil {
			lift = max(lift, contextCosineShare*l.weight*(*other.cosine-*e.cosine))
		}
	}
	if e.cosine == nil {
		return evidence{terms: terms}
	}
	return evidence{new(*e.cosine + lift), terms}
}
