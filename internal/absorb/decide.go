package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// A ruling is the decision about a pair, with what the planner needs besides.
type ruling struct {
	pair
	memory.Decision
	judged judge.Verdict // "" if the judge was not asked
	// limited says that a gate allows no more than a flag.
	limited bool
}

func (p *planner) decideAll(m *memory.Memory, pairs []pair) []ruling {
	rulings := make([]ruling, len(pairs))
	for i, c := range pairs {
		rulings[i] = p.decide(m, c)
	}
	return rulings
}

// decide runs the gates in order, up to the first that refuses, and then weighs the evidence.
func (p *planner) decide(m *memory.Memory, c pair) ruling {
	r := ruling{pair: c, Decision: memory.Decision{New: m.ID, Old: c.old.ID, NewRevision: m.Revision, OldRevision: c.old.Revision,
		At: p.call.Now, Caller: p.call.Caller.Name(), Context: p.call.Context, Cosine: c.cosine}}
	for _, g := range gates {
		verdict, reason := g.check(p, m, c)
		r.Gates = append(r.Gates, memory.GateVerdict{Gate: g.name, Verdict: verdict, Reason: reason})
		if verdict == verdictRefuse {
			r.Outcome, r.Reason = memory.OutcomeKept, fmt.Sprintf("the %s gate refused: %s", g.name, reason)
			return r
		}
	}
	limit := slices.IndexFunc(r.Gates, func(g memory.GateVerdict) bool { return g.Verdict == verdictFlag })
	p.weighEvidence(m, &r)
	if r.limited = limit >= 0; r.limited && r.Outcome == memory.OutcomeSuperseded {
		r.Outcome, r.Reason = memory.OutcomeFlagged, fmt.Sprintf("%s, but %s", r.Reason, r.Gates[limit].Reason)
	}
	p.consultModules(m, &r)
	return r
}

// namedEvidence is the origins that are evidence by themselves.
var namedEvidence = map[origin]string{
	namedByID:  "named in metadata.supersedes",
	namedByKey: "same metadata.claim_key",
	edited:     "its text was edited",
	reviewed:   "chosen in review",
	repeats:    "an exact duplicate",
}

func (p *planner) weighEvidence(m *memory.Memory, r *ruling) {
	if reason, named := namedEvidence[r.origin]; named {
		r.Outcome, r.Reason = memory.OutcomeSuperseded, reason
		return
	}
	r.Outcome, r.Reason = memory.OutcomeKept, "nothing shows that the new fact replaces it"
	if answer, asked := p.ask(m, r.pair); asked {
		r.judged = answer.Verdict
		r.Gates = append(r.Gates, memory.GateVerdict{Gate: "judge", Verdict: string(answer.Verdict), Reason: answer.Reason})
		r.Outcome, r.Reason = outcomeOf(answer)
	}
	if r.origin == namedFormer && r.Outcome == memory.OutcomeKept {
		r.Outcome, r.Reason = memory.OutcomeFlagged, "metadata.supersedes names an earlier version of it"
	}
}

func (p *planner) ask(m *memory.Memory, c pair) (_ judge.Answer, asked bool) {
	switch {
	case c.answer != nil:
		return *c.answer, true
	case p.call.Judge == nil:
		return judge.Answer{}, false
	}
	return p.call.Judge(judge.Pair{Old: c.old.Content, New: m.Content, Context: p.call.Context, Cosine: c.cosine}), true
}

func outcomeOf(answer judge.Answer) (memory.Outcome, string) {
	switch answer.Verdict {
	case judge.Replaces:
		return memory.OutcomeSuperseded, answer.Reason
	case judge.Conflicts:
		return memory.OutcomeFlagged, answer.Reason
	case judge.Failed:
		return memory.OutcomeKept, "the judge failed: " + answer.Reason
	}
	return memory.OutcomeKept, answer.Reason
}
