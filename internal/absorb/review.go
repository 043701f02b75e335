package absorb

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// A Review looks again at memories that are already stored.
type Review struct {
	// Call gives the time, floor and judge. Each memory is reviewed with its owner's rights, under Caller's name.
	Call
	// IDs are the memories to hold against their older neighbours.
	IDs []int64
	// Findings are pairs that a survey raised, however far apart.
	Findings []judge.Finding
	// Supersede lets evidence retire a memory. Otherwise pairs are only flagged.
	Supersede bool
	// Duplicates raises near-duplicates too.
	Duplicates bool
	// Recheck settles the memories' mark of that name, and takes back the provisional flags that the judge does not uphold.
	Recheck bool
}

// PlanReview returns the records of what the review finds. It never raises a pair that someone has settled.
func PlanReview(snapshot *corpus.Snapshot, review Review) (memory.Records, api.Reviewed) {
	r := reviewer{planner: newPlanner(snapshot, review.Call), review: review}
	for _, id := range review.IDs {
		if m := r.turnTo(id); m != nil && (m.Recheck || !review.Recheck) {
			r.examine(m, r.withProvisional(r.withNeighbours(nil, m, r.snapshot.Embedding(id)), m))
		}
	}
	for _, finding := range review.Findings {
		r.examineFinding(finding)
	}
	return r.records, r.result
}

type reviewer struct {
	*planner
	review Review
	result api.Reviewed
}

// turnTo returns the memory if it is still active, and takes on its owner's rights.
func (r *reviewer) turnTo(id int64) *memory.Memory {
	r.catchUp()
	m := r.snapshot.Get(id)
	if m == nil || m.State() != memory.Active || m.IsSection() || m.IsRecord() {
		return nil
	}
	r.call.Caller = memory.Caller{Agent: m.Owner, Role: memory.RoleWrite, Label: r.review.Caller.Name()}
	r.olderThan = m
	return m
}

func (r *reviewer) examineFinding(finding judge.Finding) {
	a, b := r.turnTo(finding.A), r.turnTo(finding.B)
	if a == nil || b == nil {
		return
	}
	if memory.LatestFirst(a, b) > 0 {
		a, b = b, a
	}
	m := r.turnTo(a.ID)
	r.examine(m, []pair{{old: b, origin: surveyed, cosine: r.cosine(r.snapshot.Embedding(m.ID), b), answer: &finding.Answer}})
}

// withProvisional adds the flags that the rules raised on m, where the other side is not among its neighbours.
func (r *reviewer) withProvisional(pairs []pair, m *memory.Memory) []pair {
	for _, c := range r.snapshot.ConflictsOf(m.ID) {
		if other := c.Other(m.ID); r.review.Recheck && provisional(c.Link) && other.ID < m.ID && !includes(pairs, other) {
			pairs = append(pairs, pair{old: other, origin: nearby, cosine: r.cosine(r.snapshot.Embedding(m.ID), other)})
		}
	}
	return pairs
}

func provisional(l memory.Link) bool {
	return l.Type == memory.LinkContradicts && strings.HasPrefix(l.Reason, provisionalMark)
}

func (r *reviewer) examine(m *memory.Memory, pairs []pair) {
	var rulings []ruling
	for _, c := range pairs {
		links := r.snapshot.Between(m.ID, c.old.ID)
		if !slices.ContainsFunc(links, memory.Link.Settles) && (r.review.Supersede || !slices.ContainsFunc(links, contradicts)) {
			rulings = append(rulings, r.restrain(r.weighStored(m, c)))
		}
	}
	if r.review.Recheck && !slices.ContainsFunc(rulings, func(ruling ruling) bool { return ruling.judged.Provisional }) {
		judged := *m
		judged.Recheck = false
		r.write(memory.Records{Memories: []*memory.Memory{&judged}})
	}
	for _, ruling := range standing(m, rulings) {
		if r.count(ruling) {
			r.applyOne(m, ruling)
		}
	}
}

// weighStored lets the later of two exact duplicates supersede the earlier.
func (r *reviewer) weighStored(m *memory.Memory, c pair) ruling {
	if r.review.Duplicates && r.review.Supersede && memory.SameScope(m, c.old) && memory.Wording(m.Passage()) == memory.Wording(c.old.Passage()) {
		if ruling, passed := r.consider(m, c); passed && !ruling.limited {
			c.origin = repeats
		}
	}
	return r.weigh(m, c)
}

// count adds a ruling to the result, and reports whether it is worth a record.
func (r *reviewer) count(ruling ruling) bool {
	links := r.snapshot.Between(ruling.New, ruling.Old)
	reconsidered := r.review.Recheck && !ruling.judged.Provisional && slices.ContainsFunc(links, provisional)
	switch {
	case ruling.judged.Verdict == judge.Failed:
		r.result.Failed++
		return false
	case ruling.Outcome == memory.OutcomeSuperseded:
		r.result.Superseded++
	case ruling.Outcome == memory.OutcomeFlagged && !slices.ContainsFunc(links, contradicts):
		r.result.Flagged++
	case ruling.Outcome == memory.OutcomeKept && ruling.Proposed != "" && r.review.Supersede:
		r.result.Vetoed++
	case ruling.Outcome == memory.OutcomeKept && reconsidered:
		r.write(memory.Records{Links: CloseConflict(r.snapshot, ruling.New, ruling.Old, r.call.Now)})
	default:
		return reconsidered
	}
	return true
}

func contradicts(l memory.Link) bool { return l.Type == memory.LinkContradicts }

// restrain fits a ruling to what the review may do. It never retires a memory that someone has restored.
func (r *reviewer) restrain(ruling ruling) ruling {
	restored := slices.ContainsFunc(ruling.old.Retirements, func(p memory.Retirement) bool { return !p.UndoneAt.IsZero() })
	if ruling.Outcome == memory.OutcomeSuperseded && (!r.review.Supersede || restored) {
		ruling.Outcome = memory.OutcomeFlagged
	}
	if ruling.restated() && ruling.Outcome != memory.OutcomeSuperseded && ruling.Proposed == "" && r.review.Duplicates {
		ruling.Outcome, ruling.Reason = memory.OutcomeFlagged, "a near-duplicate: "+ruling.judged.Reason
	}
	return ruling
}
