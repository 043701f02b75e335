package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// settle decides each pair, writes what follows, and notes it in the outcome. It
// returns what the caller should be told: all but the neighbours that simply stay.
func (p *planner) settle(m *memory.Memory, pairs []pair, outcome *Outcome) (reasons []string) {
	for _, c := range pairs {
		decision := p.decide(m, c)
		p.write(memory.Records{Decisions: []memory.Decision{decision}})
		switch decision.Outcome {
		case memory.OutcomeSuperseded:
			p.supersede(m, c.old, decision.Reason)
			outcome.Supersedes = append(outcome.Supersedes, c.old.ID)
			reasons = append(reasons, fmt.Sprintf("supersedes #%d: %s", c.old.ID, decision.Reason))
		case memory.OutcomeFlagged:
			p.link(m, memory.LinkContradicts, c.old, decision.Reason)
			outcome.Conflicts = append(outcome.Conflicts, c.old.ID)
			reasons = append(reasons, fmt.Sprintf("conflicts with #%d: %s", c.old.ID, decision.Reason))
		case memory.OutcomeKept:
			if c.origin != nearby {
				reasons = append(reasons, fmt.Sprintf("#%d stays: %s", c.old.ID, decision.Reason))
			}
		}
		if c.origin != nearby {
			p.weighed[c.old.ID] = true
		}
	}
	return reasons
}

func (p *planner) supersede(m, old *memory.Memory, reason string) {
	retirement := memory.Retirement{State: memory.Superseded, At: p.call.Now, By: p.call.Caller.Name(), Reason: reason, Successor: m.ID}
	p.write(memory.Records{States: []memory.StateChange{{ID: old.ID, Retirements: old.With(retirement)}}})
	p.link(m, memory.LinkSupersedes, old, "")
}

// decide runs the gates in order, up to the first that refuses, and then weighs the evidence.
func (p *planner) decide(m *memory.Memory, c pair) memory.Decision {
	d := memory.Decision{New: m.ID, Old: c.old.ID, NewRevision: m.Revision, OldRevision: c.old.Revision,
		At: p.call.Now, Caller: p.call.Caller.Name(), Context: p.call.Context, Cosine: c.cosine}
	for _, g := range gates {
		verdict, reason := g.check(p, m, c)
		d.Gates = append(d.Gates, memory.GateVerdict{Gate: g.name, Verdict: verdict, Reason: reason})
		if verdict == verdictRefuse {
			d.Outcome, d.Reason = memory.OutcomeKept, fmt.Sprintf("the %s gate refused: %s", g.name, reason)
			return d
		}
	}
	d.Outcome, d.Reason = evidence(c)
	limit := slices.IndexFunc(d.Gates, func(g memory.GateVerdict) bool { return g.Verdict == verdictFlag })
	if d.Outcome == memory.OutcomeSuperseded && limit >= 0 {
		d.Outcome, d.Reason = memory.OutcomeFlagged, fmt.Sprintf("%s, but %s", d.Reason, d.Gates[limit].Reason)
	}
	return d
}

func evidence(c pair) (memory.Outcome, string) {
	switch c.origin {
	case namedByID:
		return memory.OutcomeSuperseded, "named in metadata.supersedes"
	case namedByKey:
		return memory.OutcomeSuperseded, "same metadata.claim_key"
	case namedFormer:
		return memory.OutcomeFlagged, "metadata.supersedes names an earlier version of it"
	default:
		return memory.OutcomeKept, "nothing shows that the new fact replaces it"
	}
}
