// Package extract has a chat model turn a conversation into facts, and keeps those that the turns bear out. It stores nothing.
package extract

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/secrets"
)

// These keep a piece's facts within one commit.
const (
	maxFacts     = 100
	maxFactBytes = 2000
)

// A Fact is a statement that stands alone. It keeps no quote, so that a purge of its turns leaves none.
type Fact struct {
	Text string
	// Turns hold its evidence, in the thread's order. There is at least one.
	Turns []*memory.Memory
	// Redacted are the kinds of secret that were taken out of what the model wrote.
	Redacted []string
}

// LastTurn returns the turn that completes the evidence.
func (f Fact) LastTurn() *memory.Memory { return f.Turns[len(f.Turns)-1] }

// A Result is what a piece gave.
type Result struct {
	Facts []Fact // in the order of their last turns
	// Dropped counts the model's facts that were not kept.
	Dropped int
	// Warnings say what was dropped or lost. They may quote numbers and dates of the turns.
	Warnings []string
}

// Read asks the model for the piece's facts: once, or once for each part of a long turn.
func (p Piece) Read(ctx context.Context, model *chat.Model) (Result, error) {
	var facts []Fact
	dropped := map[flaw]int{}
	for _, turns := range p.questions() {
		proposals, err := ask(ctx, model, turns)
		if err != nil {
			return Result{}, err
		}
		for _, proposed := range proposals {
			switch fact, why := check(proposed, turns); {
			case why != "":
				dropped[why]++
			case len(facts) == maxFacts:
				dropped[tooMany]++
			default:
				facts = append(facts, fact)
			}
		}
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return int(a.LastTurn().Position() - b.LastTurn().Position()) })
	result := Result{Facts: facts}
	for _, why := range flaws {
		if n := dropped[why]; n > 0 {
			result.Dropped, result.Warnings = result.Dropped+n, append(result.Warnings, fmt.Sprintf("dropped %d of the model's facts: %s", n, why))
		}
	}
	result.Warnings = append(result.Warnings, losses(p.turns, facts)...)
	for i, fact := range facts {
		facts[i].Text = anchored(attributed(fact.Text, fact.LastTurn()), fact.LastTurn().OccurredAt())
	}
	return result, nil
}

// check returns the proposal as a fact, or why it is none.
func check(p proposal, turns []turn) (fact Fact, why flaw) {
	fact.Text, fact.Redacted = secrets.Redact(p.Fact)
	if len(fact.Text) > maxFactBytes || memory.CheckContent("", fact.Text) != nil {
		return fact, malformed
	}
	if ofTheMoment().MatchString(fact.Text) {
		return fact, passing
	}
	fact.Turns, why = evidenceFor(p, turns)
	return fact, why
}
