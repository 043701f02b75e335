package absorb

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// apply writes the rulings and what follows from them, and notes that in the outcome.
// It returns what the caller should be told: all but the neighbours that simply stay.
func (p *planner) apply(m *memory.Memory, rulings []ruling, outcome *Outcome) (reasons []string) {
	for _, r := range rulings {
		other := r.other(m)
		if r.origin != nearby {
			p.weighed[other.ID] = true
		}
		// Without vectors every memory with a word in common is a neighbour, and most are not worth a record.
		if r.cosine == nil && r.origin == nearby && r.Outcome == memory.OutcomeKept && cmp.Or(r.judged.Verdict, judge.Unrelated) == judge.Unrelated && p.call.Modules == nil {
			continue
		}
		p.write(memory.Records{Decisions: []memory.Decision{r.Decision}})
		var told string
		switch {
		case r.retires(m):
			p.supersede(r)
			outcome.SupersededBy = other.ID
			told = fmt.Sprintf("it goes into history behind #%d, the later fact: %s", other.ID, r.Reason)
		case r.Outcome == memory.OutcomeSuperseded:
			p.supersede(r)
			outcome.Supersedes = append(outcome.Supersedes, r.old.ID)
			told = fmt.Sprintf("supersedes #%d: %s", r.old.ID, r.Reason)
			if m.ExpiresAt.IsZero() != r.old.ExpiresAt.IsZero() {
				told += fmt.Sprintf("; its lifetime differs from that of #%d: it %s", r.old.ID, memory.DescribeExpiry(m.ExpiresAt))
			}
		case r.Outcome == memory.OutcomeFlagged:
			p.flag(m, other, r.Reason)
			outcome.Conflicts = append(outcome.Conflicts, other.ID)
			told = fmt.Sprintf("conflicts with #%d: %s", other.ID, r.Reason)
		case r.origin != nearby || r.Proposed != "":
			told = fmt.Sprintf("#%d stays: %s", other.ID, r.Reason)
		case r.judged.Verdict == judge.Failed:
			told = r.Reason
		}
		if told != "" && !slices.Contains(reasons, told) {
			reasons = append(reasons, told)
		}
	}
	return reasons
}

func (p *planner) applyOne(m *memory.Memory, r ruling) { p.apply(m, []ruling{r}, &Outcome{}) }

func (p *planner) supersede(r ruling) {
	m, old, why := r.newer, r.old, ""
	if r.restated() {
		why = memory.ReasonRestated
		p.carryLabels(old, m)
		p.carryImages(old, m)
	}
	p.carryBoost(old, m)
	retirement := memory.Retirement{State: memory.Superseded, At: p.call.Now, By: p.call.Caller.Name(), Reason: r.Reason, Successor: m.ID}
	p.write(memory.Records{States: []memory.StateChange{{ID: old.ID, Retirements: old.With(retirement)}}})
	p.link(m, memory.LinkSupersedes, old, why)
	p.write(memory.Records{Links: CloseConflict(p.snapshot, m.ID, old.ID, p.call.Now)})
	p.retired[old.ID] = true
}

// carryLabels lets a filter find a restated fact by the labels of either wording, as far as they fit.
func (p *planner) carryLabels(from, to *memory.Memory) {
	p.catchUp()
	from, to = new(*from), p.snapshot.Get(to.ID)
	from.Labels = from.Unenriched()
	labels := to.Labels
	if tags := withTagsOf(to, from); len(tags) > len(to.Tags) && len(tags) <= memory.MaxTags {
		labels.Tags = tags
	}
	if metadata, err := memory.Layered(from.Metadata.Undated(), to.Metadata); err == nil {
		labels.Metadata = metadata
	}
	if !to.SameLabels(labels) {
		p.write(to.Relabel(labels, to.Access, p.call.Now, p.call.Caller.Name()))
	}
}

// flag opens a conflict, from the newer memory to the older.
func (p *planner) flag(a, b *memory.Memory, reason string) {
	if memory.LatestFirst(a, b) > 0 {
		a, b = b, a
	}
	p.link(a, memory.LinkContradicts, b, reason)
}

func (p *planner) link(from *memory.Memory, kind memory.LinkType, to *memory.Memory, reason string) {
	p.write(memory.Records{Links: []memory.Link{{From: from.ID, To: to.ID, Type: kind, CreatedAt: p.call.Now, Reason: reason}}})
}
