package absorb

import (
	"slices"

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
}

// Reviewed counts what a review did.
type Reviewed struct {
	Flagged    int `json:"flagged"`
	Superseded int `json:"superseded"`
	Vetoed     int `json:"vetoed"`
	// Failed counts the pairs that the judge gave no answer about.
	Failed int `json:"failed"`
}

// PlanReview returns the records of what the review finds. It never raises a pair that someone has settled.
func PlanReview(snapshot *corpus.Snapshot, review Review) (memory.Records, Reviewed) {
	r := reviewer{planner: newPlanner(snapshot, review.Call), review: review}
	for _, id := range review.IDs {
		if m := r.turnTo(id); m != nil {
			r.examine(m, r.withNeighbours(nil, m, r.snapshot.Embedding(id)))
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
	result Reviewed
}

// turnTo returns the memory if it is still active, and takes on its owner's rights.
func (r *reviewer) turnTo(id int64) *memory.Memory {
	r.catchUp()
	m := r.snapshot.Get(id)
	if m == nil || m.State() != memory.Active {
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
	if memory.NewestFirst(a, b) > 0 {
		a, b = b, a
	}
	m := r.turnTo(a.ID)
	r.examine(m, []pair{{old: b, origin: surveyed, cosine: r.cosine(r.snapshot.Embedding(m.ID), b), answer: &finding.Answer}})
}

func (r *reviewer) examine(m *memory.Memory, pairs []pair) {
	for _, c := range pairs {
		links := r.snapshot.Between(m.ID, c.old.ID)
		open := slices.ContainsFunc(links, func(l memory.Link) bool { return l.Type == memory.LinkContradicts })
		if slices.ContainsFunc(links, settles) || open && !r.review.Supersede {
			continue
		}
		ruling := r.restrain(m, r.decide(m, c))
		switch {
		case ruling.judged == judge.Failed:
			r.result.Failed++
			continue
		case ruling.Outcome == memory.OutcomeSuperseded:
			r.result.Superseded++
		case ruling.Outcome == memory.OutcomeFlagged && !open:
			r.result.Flagged++
		case ruling.Outcome == memory.OutcomeKept && ruling.Proposed != "" && r.review.Supersede:
			r.result.Vetoed++
		default:
			continue
		}
		r.applyOne(m, ruling)
	}
}

// settles reports whether the link shows that someone chose to keep both: a closed conflict, or an undone supersession.
func settles(l memory.Link) bool {
	return l.Removed() && (l.Type == memory.LinkContradicts || l.Type == memory.LinkSupersedes)
}

// restrain fits a ruling to what the review may do. It never retires a memory that someone has restored.
func (r *reviewer) restrain(m *memory.Memory, ruling ruling) ruling {
	if ruling.judged == judge.Duplicate && r.review.Duplicates {
		ruling.Outcome, ruling.Reason = memory.OutcomeFlagged, "a near-duplicate: "+ruling.Reason
		if r.review.Supersede && !ruling.limited && memory.SameScope(m, ruling.old) && memory.Wording(m.Content) == memory.Wording(ruling.old.Content) {
			repeated := ruling.pair
			repeated.origin = repeats
			ruling = r.decide(m, repeated)
		}
	}
	restored := slices.ContainsFunc(ruling.old.Retirements, func(p memory.Retirement) bool { return !p.UndoneAt.IsZero() })
	if ruling.Outcome == memory.OutcomeSuperseded && (!r.review.Supersede || restored) {
		ruling.Outcome = memory.OutcomeFlagged
	}
	return ruling
}

// Add adds other's counts.
func (r *Reviewed) Add(other Reviewed) {
	r.Flagged, r.Superseded, r.Failed = r.Flagged+other.Flagged, r.Superseded+other.Superseded, r.Failed+other.Failed
	r.Vetoed += other.Vetoed
}
