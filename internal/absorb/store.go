package absorb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// maxNear is how many memories that the judge could not rule out are shown to the caller.
const maxNear = 3

// store plans a fact whose wording is new to the live memories.
func (p *planner) store(m *memory.Memory, embedding memory.Embedding) Outcome {
	pairs := p.namedPairs(m, embedding)
	judged := !p.call.Explicit && !m.IsSection() && !m.IsTurn()
	if judged {
		pairs = p.withNeighbours(pairs, m, embedding)
	}
	rulings := standing(m, p.weighAll(m, pairs))
	if i := slices.IndexFunc(rulings, func(r ruling) bool { return r.retires(m) }); i >= 0 {
		if rulings[i].implied {
			return p.skipRestatement(m, embedding, rulings[i])
		}
		if told := p.toldBefore(m, rulings[i].newer); told != nil && told.Unenriched().Unstamped().SameLabels(m.Unstamped()) {
			return Outcome{Action: api.ActionSkipped, MemoryID: told.ID, Reason: fmt.Sprintf("a duplicate of #%d, which is in history behind #%d", told.ID, told.Successor())}
		}
	}
	outcome := Outcome{Action: api.ActionCreated, MemoryID: m.ID, Stored: true}
	outcome.Provisional = slices.ContainsFunc(rulings, func(r ruling) bool { return r.judged.Provisional })
	unmeasured := embedding == nil || slices.ContainsFunc(pairs, func(c pair) bool { return c.cosine == nil })
	m.Recheck = judged && (unmeasured || outcome.Provisional)
	p.writeMemory(m, embedding)
	reasons := p.apply(m, rulings, &outcome)
	outcome.Near = p.linkNear(m, rulings)
	switch related := p.nearestRelated(m, pairs); {
	case len(outcome.Supersedes) > 0:
		outcome.Action = api.ActionSuperseded
	case len(outcome.Conflicts) > 0 || outcome.SupersededBy != 0:
		outcome.Action = api.ActionLinked
	case related != nil:
		outcome.Action, outcome.RelatedTo = api.ActionLinked, related.old.ID
		if !slices.Contains(outcome.Near, related.old.ID) {
			p.link(m, memory.LinkRelatedTo, related.old, "")
		}
		reasons = append(reasons, fmt.Sprintf("related to #%d (cosine %.2f)", related.old.ID, *related.cosine))
	case len(outcome.Near) > 0:
		outcome.Action = api.ActionLinked
		reasons = append(reasons, fmt.Sprintf("related to #%d", outcome.Near[0]))
	case len(reasons) == 0:
		reasons = []string{"a new fact"}
	}
	if outcome.Provisional {
		reasons = append(reasons, "the judge's model will read it later")
	}
	outcome.Reason = strings.Join(reasons, "; ")
	return outcome
}

// standing returns the rulings that hold together. A fact that replaces or contradicts a neighbour is
// news, whatever else it repeats. One that goes into history has one successor, and raises no conflict.
func standing(m *memory.Memory, rulings []ruling) []ruling {
	if slices.ContainsFunc(rulings, func(r ruling) bool { return r.judged.Verdict == judge.Replaces || r.judged.Verdict == judge.Conflicts }) {
		rulings = slices.DeleteFunc(rulings, func(r ruling) bool { return r.implied })
	}
	i := slices.IndexFunc(rulings, func(r ruling) bool { return r.retires(m) })
	if i < 0 {
		return rulings
	}
	final := rulings[i]
	return append(slices.DeleteFunc(rulings, func(r ruling) bool { return final.implied || !r.retires(r.other(m)) }), final)
}

// skipRestatement leaves the old memory live, and keeps the new wording in history behind it.
func (p *planner) skipRestatement(m *memory.Memory, embedding memory.Embedding, r ruling) Outcome {
	if told := p.toldBefore(m, r.newer); told != nil {
		p.carryLabels(m, r.newer)
		m = told
	} else {
		p.writeMemory(m, embedding)
		p.applyOne(m, r)
	}
	p.ownFacts[r.newer.ID] = true
	p.catchUp()
	outcome := p.skip(p.snapshot.Get(r.newer.ID), fmt.Sprintf("the judge calls it a duplicate of #%d: %s; its wording is in history as #%d", r.newer.ID, r.judged.Reason, m.ID))
	outcome.WordingID = m.ID
	return outcome
}

// toldBefore returns the memory with m's wording that is already in history behind the successor, or nil.
func (p *planner) toldBefore(m, successor *memory.Memory) *memory.Memory {
	for _, told := range p.snapshot.Duplicates(m) {
		if told.State() == memory.Superseded && told.Successor() == successor.ID {
			return told
		}
	}
	return nil
}

func (p *planner) writeMemory(m *memory.Memory, embedding memory.Embedding) {
	p.ownFacts[m.ID] = true
	p.write(memory.Records{Memories: []*memory.Memory{m}})
	if embedding != nil {
		p.write(memory.Records{Vectors: []memory.Vector{{ID: m.ID, Model: p.call.Model, Embedding: embedding}}})
	}
}

// linkNear marks the memories that the judge could not rule out, so that the caller can settle them as it would a conflict.
func (p *planner) linkNear(m *memory.Memory, rulings []ruling) (ids []int64) {
	doubt := func(r ruling) float64 {
		if r.restated() { // and yet both stay
			return 1
		}
		return r.judged.Doubt
	}
	open := slices.DeleteFunc(slices.Clone(rulings), func(r ruling) bool {
		return r.Outcome != memory.OutcomeKept || r.Proposed != "" || doubt(r) == 0 || r.other(m).IsFragment() // which no call can retire
	})
	slices.SortStableFunc(open, func(a, b ruling) int { return cmp.Compare(doubt(b), doubt(a)) })
	for _, r := range open[:min(len(open), maxNear)] {
		p.link(m, memory.LinkRelatedTo, r.other(m), memory.ReasonNear)
		ids = append(ids, r.other(m).ID)
	}
	return ids
}
