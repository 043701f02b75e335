// Package local judges a pair of facts with no key: by a small model in this process, under a few
// guards, and by rule until that model has arrived. Its reasons are fixed phrases that quote neither fact.
package local

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model"
)

// The least probability for each verdict, chosen on training/streams/dev. docs/benchmarks.md has the curve.
const (
	leastToReplace = 0.92
	leastToRestate = 0.8
	leastToFlag    = 0.3
	leastToDoubt   = 0.05
)

const (
	// longestText is the most bytes that are judged. A longer text is a document, not a fact.
	longestText = 2000
	// pairsPerPass bounds the work that is lost when a deadline passes.
	pairsPerPass = 16
)

// A Model gives the probabilities of the ways in which a new note can bear on an old one.
type Model interface {
	Await(ctx context.Context) error
	Relate(ctx context.Context, pairs []model.Notes) ([]model.Relation, error)
}

// Learned is a judge.Learned.
type Learned struct{ Model }

// Judge implements judge.Batch.
func (l Learned) Judge(ctx context.Context, pairs []judge.Pair) (answers []judge.Answer, calls int) {
	answers = make([]judge.Answer, len(pairs))
	var open []int
	pairs = slices.Clone(pairs)
	for i := range pairs {
		pairs[i] = statements(pairs[i])
		var settled bool
		if answers[i], settled = byForm(pairs[i]); !settled {
			answers[i] = byRule(pairs[i])
			answers[i].Provisional, open = true, append(open, i)
		}
	}
	if len(open) == 0 || l.Await(ctx) != nil {
		return answers, 0
	}
	for pass := range slices.Chunk(open, pairsPerPass) {
		notes := make([]model.Notes, len(pass))
		for i, at := range pass {
			notes[i] = notesOf(pairs[at])
		}
		relations, err := l.Relate(ctx, notes)
		if err != nil {
			break // the rest stay provisional
		}
		for i, at := range pass {
			answers[at] = verdict(pairs[at], relations[i])
		}
		calls++
	}
	return answers, calls
}

// notesOf takes a pair that was not measured on the model's scale for a middling candidate.
func notesOf(pair judge.Pair) model.Notes {
	notes := model.Notes{Old: pair.Old, New: pair.New, Cosine: 0.55, Crowd: 0.3}
	if pair.Cosine != nil && pair.Crowd != nil {
		notes.Cosine, notes.Crowd = *pair.Cosine, *pair.Crowd
	}
	return notes
}

// verdict retires a fact only when the model is sure and no guard objects.
func verdict(pair judge.Pair, r model.Relation) judge.Answer {
	if pair.Peers {
		return peerVerdict(pair, r)
	}
	older, newer := read(pair.Old), read(pair.New)
	whole := !r.Partial && !r.Foreign && older.latin() && newer.latin()
	implied, implies, opposed := r.Same+r.Vaguer, r.Same+r.Fuller, r.Replaces+r.Conflict
	switch {
	case opposed >= leastToFlag && apart(pair.Old, pair.New):
		answer := confident(judge.Unrelated, "they are about different things or days", r.Beside)
		answer.Doubt = leastToFlag // so it is shown as near
		return answer
	case r.Replaces >= leastToReplace && whole && !strings.HasSuffix(strings.TrimSpace(pair.New), "?"):
		return confident(judge.Replaces, "the later fact makes the earlier one untrue", r.Replaces)
	case opposed >= leastToFlag:
		return confident(judge.Conflicts, "the new fact may make the old one untrue", opposed)
	case implied >= leastToRestate && whole && older.covers(newer):
		return confident(judge.Duplicate, "the old fact says all that the new one does", implied)
	case implies >= leastToRestate && whole && newer.covers(older):
		return confident(judge.Restates, "the new fact says all that the old one does", implies)
	}
	answer := confident(judge.Unrelated, "both can be true", r.Beside)
	if doubt := 1 - r.Beside; doubt >= leastToDoubt {
		answer.Doubt = doubt
	}
	return answer
}

func confident(verdict judge.Verdict, reason string, probability float64) judge.Answer {
	return judge.Answer{Verdict: verdict, Reason: reason, Confidence: max(0.001, math.Round(probability*1000)/1000)}
}
