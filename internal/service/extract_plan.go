package service

import (
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/extract"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A piecePlan plans the commit of what the model found in one piece of a conversation.
type piecePlan struct {
	host.Call
	base       absorb.Call
	unread     []*memory.Memory
	found      extract.Result
	embeddings []memory.Embedding // of each fact, or nil
}

// A pieceReceipt is what the store keeps of a piece.
type pieceReceipt struct {
	absorbReceipt
	Cited   [][]int64 `json:"cited"` // by each outcome
	Turns   int       `json:"turns"`
	Dropped int       `json:"dropped"`
}

// plan absorbs the facts, and marks the turns. What rests on a turn that changed while the model read it is left out.
func (p piecePlan) plan(snapshot *corpus.Snapshot, ask func(judge.Pair) judge.Answer) (change store.Change, receipt pieceReceipt, _ error) {
	var outcomes []absorb.Outcome
	before := snapshot
	for _, group := range p.groups(before) {
		records, more, err := p.absorb(snapshot, group, ask)
		if err != nil {
			return store.Change{}, receipt, err
		}
		snapshot = snapshot.With(records)
		for i, outcome := range more {
			fact := p.found.Facts[group[i]]
			outcome.Redacted = fact.Redacted
			cited := p.citations(snapshot, outcome, fact)
			records.Add(cited)
			snapshot, outcomes = snapshot.With(cited), append(outcomes, outcome)
			receipt.Cited = append(receipt.Cited, api.Each(fact.Turns, func(m *memory.Memory) int64 { return m.ID }))
		}
		change.Add(records)
	}
	for _, read := range p.unread {
		if stillPending(before, read) {
			marked, err := before.Get(read.ID).MarkExtracted(memory.Timestamp(time.Now()), p.Caller.Name())
			if err != nil {
				return store.Change{}, receipt, err
			}
			change.Add(marked)
			receipt.Turns++
		}
	}
	if receipt.absorbReceipt = newAbsorbReceipt(outcomes, change.Records, 0); receipt.Turns == len(p.unread) {
		receipt.Dropped, receipt.Prose.Warnings = p.found.Dropped, p.found.Warnings
	}
	return change, receipt, nil
}

// unchanged reports whether a turn is still live, and filed as it was.
func unchanged(snapshot *corpus.Snapshot, was *memory.Memory) bool {
	m := snapshot.Get(was.ID)
	return m != nil && m.State() == memory.Active && m.Content == was.Content && m.Project == was.Project && m.SameAccess(was.Access)
}

func stillPending(snapshot *corpus.Snapshot, was *memory.Memory) bool {
	return unchanged(snapshot, was) && !snapshot.Get(was.ID).Extracted()
}

// groups returns the indexes of the facts that still stand, in runs that have one time and so are absorbed by one call.
func (p piecePlan) groups(snapshot *corpus.Snapshot) (groups [][]int) {
	var at time.Time
	for i, fact := range p.found.Facts {
		owed := func(m *memory.Memory) bool { return slices.ContainsFunc(p.unread, m.Same) && stillPending(snapshot, m) }
		if !slices.ContainsFunc(fact.Turns, owed) || slices.ContainsFunc(fact.Turns, func(m *memory.Memory) bool { return !unchanged(snapshot, m) }) {
			continue
		}
		if said := fact.LastTurn().OccurredAt(); len(groups) == 0 || !said.Equal(at) {
			groups, at = append(groups, nil), said
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	return groups
}

// absorb gives the facts their turn's project, access, lifetime and time.
func (p piecePlan) absorb(snapshot *corpus.Snapshot, group []int, ask func(judge.Pair) judge.Answer) (_ memory.Records, _ []absorb.Outcome, err error) {
	var embeddings []memory.Embedding
	if p.embeddings != nil {
		embeddings = api.Each(group, func(i int) memory.Embedding { return p.embeddings[i] })
	}
	call := withFacts(p.Call, snapshot, p.base, api.Each(group, func(i int) string { return p.found.Facts[i].Text }), embeddings)
	turn := p.found.Facts[group[0]].LastTurn()
	call.Judge, call.Project, call.Access, call.ExpiresAt = ask, turn.Project, turn.Access, turn.ExpiresAt
	if call.Labels.Metadata.OccurredAt().IsZero() {
		if call.Labels.Metadata, err = call.Labels.Metadata.With(map[string]any{"occurred_at": turn.OccurredAt().Format(time.RFC3339Nano)}); err != nil {
			return memory.Records{}, nil, err
		}
	}
	if _, err := holdToTypedTags(&call); err != nil { // Storing the turn has warned.
		return memory.Records{}, nil, err
	}
	return absorb.Plan(snapshot, call)
}

// citations links the memory that holds a fact, new or not, to the fact's turns. A new memory's links have its own
// time, by which erasure knows that it was made from those turns.
func (p piecePlan) citations(snapshot *corpus.Snapshot, outcome absorb.Outcome, fact extract.Fact) (records memory.Records) {
	m := snapshot.Get(outcome.MemoryID)
	if m == nil || m.State() == memory.Deleted || !p.Caller.MayWrite(m) {
		return records
	}
	at := m.CreatedAt
	if !outcome.Stored {
		at = memory.Timestamp(time.Now())
	}
	for _, turn := range fact.Turns {
		if !slices.ContainsFunc(snapshot.Between(m.ID, turn.ID), func(l memory.Link) bool { return l.From == m.ID && l.Type == memory.LinkReferences }) {
			records.Links = append(records.Links, memory.Link{From: m.ID, To: turn.ID, Type: memory.LinkReferences, CreatedAt: at})
		}
	}
	return records
}
