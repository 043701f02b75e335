package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// A ruling is the decision on whether newer supersedes the pair's old memory, with what the planner needs besides.
type ruling struct {
	pair
	newer *memory.Memory
	memory.Decision
	judged judge.Answer // zero if the judge was not asked
	// limited says that a gate allows no more than a flag.
	limited bool
}

// other returns the side that is not m.
func (r ruling) other(m *memory.Memory) *memory.Memory {
	if r.old.ID == m.ID {
		return r.newer
	}
	return r.old
}

func (r ruling) retires(m *memory.Memory) bool {
	return r.Outcome == memory.OutcomeSuperseded && r.old.ID == m.ID
}

// restated reports whether the judge found that the two say the same.
func (r ruling) restated() bool {
	return r.judged.Verdict == judge.Duplicate || r.judged.Verdict == judge.Restates
}

func (p *planner) weighAll(m *memory.Memory, pairs []pair) []ruling {
	rulings := make([]ruling, len(pairs))
	for i, c := range pairs {
		rulings[i] = p.weigh(m, c)
	}
	return rulings
}

// weigh decides a pair in whichever direction it points. It is m that may be
// superseded if it is the older fact, though told later, or if it adds nothing.
func (p *planner) weigh(m *memory.Memory, c pair) ruling {
	reversed := pair{old: m, origin: c.origin, cosine: c.cosine, crowd: c.crowd}
	if (c.origin == nearby || c.origin == namedByKey) && memory.LatestFirst(c.old, m) < 0 {
		return p.decide(c.old, reversed)
	}
	r, passed := p.consider(m, c)
	if passed && r.judged.Verdict == judge.Duplicate && c.origin == nearby && !r.limited && memory.SameScope(m, c.old) {
		reversed.answer, reversed.implied = &r.judged, true
		return p.decide(c.old, reversed)
	}
	return p.withModules(r, passed)
}

// decide rules on whether m supersedes the pair's old memory.
func (p *planner) decide(m *memory.Memory, c pair) ruling {
	return p.withModules(p.consider(m, c))
}

// consider runs the gates in order, up to the first that refuses, and then weighs the evidence.
func (p *planner) consider(m *memory.Memory, c pair) (_ ruling, passed bool) {
	r := ruling{pair: c, newer: m, Decision: memory.Decision{New: m.ID, Old: c.old.ID, NewRevision: m.Revision, OldRevision: c.old.Revision,
		At: p.call.Now, Caller: p.call.Caller.Name(), Context: p.call.Context, Cosine: c.cosine}}
	for _, g := range gates {
		verdict, reason := g.check(p, m, c)
		r.Gates = append(r.Gates, memory.GateVerdict{Gate: g.name, Verdict: verdict, Reason: reason})
		if verdict == verdictRefuse {
			r.Outcome, r.Reason = memory.OutcomeKept, fmt.Sprintf("the %s gate refused: %s", g.name, reason)
			return r, false
		}
	}
	limit := slices.IndexFunc(r.Gates, func(g memory.GateVerdict) bool { return g.Verdict == verdictFlag })
	r.limited = limit >= 0
	p.weighEvidence(m, &r)
	if r.limited && r.Outcome == memory.OutcomeSuperseded {
		r.Outcome, r.Reason = memory.OutcomeFlagged, fmt.Sprintf("%s, but %s", r.Reason, r.Gates[limit].Reason)
	}
	return r, true
}

// namedEvidence is the origins that are evidence by themselves.
var namedEvidence = map[origin]string{
	namedByID:  "named in metadata.supersedes",
	namedByKey: "same metadata.claim_key",
	edited:     memory.ReasonEdited,
	reviewed:   "chosen in review",
	merged:     "merged",
	repeats:    "an exact duplicate",
}

func (p *planner) weighEvidence(m *memory.Memory, r *ruling) {
	if reason, named := namedEvidence[r.origin]; named {
		r.Outcome, r.Reason = memory.OutcomeSuperseded, reason
		return
	}
	r.Outcome, r.Reason = memory.OutcomeKept, "nothing shows that the new fact replaces it"
	if answer, asked := p.ask(m, r.pair); asked {
		r.judged = answer
		r.Gates = append(r.Gates, memory.GateVerdict{Gate: "judge", Verdict: string(answer.Verdict), Reason: answer.Reason, Confidence: answer.Confidence})
		r.Outcome, r.Reason = r.outcome()
	}
	if r.origin == namedFormer && r.Outcome == memory.OutcomeKept {
		r.Outcome, r.Reason = memory.OutcomeFlagged, "metadata.supersedes names an earlier version of it"
	}
}

func (p *planner) ask(m *memory.Memory, c pair) (_ judge.Answer, asked bool) {
	switch answer, settled := byPlace(m, c.old); {
	case settled:
		return answer, true
	case c.answer != nil:
		return amongPeers(*c.answer, m, c.old), true
	case p.call.Judge == nil:
		return judge.Answer{}, false
	}
	return amongPeers(p.call.Judge(judge.Pair{
		Old: c.old.Passage(), New: m.Passage(), OldHeading: c.old.Metadata.Heading(), NewHeading: m.Metadata.Heading(), Peers: peers(m, c.old),
		Fragment: m.IsFragment() || c.old.IsFragment(), Context: p.call.Context, Cosine: c.cosine, Crowd: c.crowd,
	}), m, c.old), true
}

// provisionalMark starts the reason of a flag that a recheck may take back.
const provisionalMark = "provisional: "

// outcome is what follows from the judge's answer.
func (r ruling) outcome() (memory.Outcome, string) {
	switch answer := r.judged; {
	case answer.Verdict == judge.Replaces:
		return memory.OutcomeSuperseded, answer.Reason
	case r.implied:
		return memory.OutcomeSuperseded, "it adds nothing: " + answer.Reason
	case answer.Verdict == judge.Restates && r.origin == nearby && !r.limited && standsIn(r.newer, r.old):
		return memory.OutcomeSuperseded, answer.Reason
	case answer.Verdict == judge.Conflicts && answer.Provisional:
		return memory.OutcomeFlagged, provisionalMark + answer.Reason
	case answer.Verdict == judge.Conflicts:
		return memory.OutcomeFlagged, answer.Reason
	case answer.Verdict == judge.Failed:
		return memory.OutcomeKept, "the judge failed: " + answer.Reason
	}
	return memory.OutcomeKept, r.judged.Reason
}

// standsIn reports whether a fuller fact can take the old one's place with nothing lost: it
// is filed alike, and lasts as long. The old one's tags are carried over.
func standsIn(fuller, old *memory.Memory) bool {
	lasts := fuller.ExpiresAt.IsZero() || !old.ExpiresAt.IsZero() && !fuller.ExpiresAt.Before(old.ExpiresAt)
	return lasts && memory.SameScope(fuller, old) && len(withTagsOf(fuller, old)) <= memory.MaxTags
}

func withTagsOf(m, other *memory.Memory) []string {
	return memory.DistinctTags(slices.Concat(m.Tags, other.Tags))
}
