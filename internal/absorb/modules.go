package absorb

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// What a module's gate can say, besides pass.
const (
	VerdictVeto    = "veto"
	VerdictApprove = "approve" // recorded only from a module that may
	VerdictFailed  = "failed"
)

// Modules runs every module's gate on a pair, in name order. The decision is as far as it has come.
type Modules func(d memory.Decision, newer, older *memory.Memory) []memory.GateVerdict

// withModules gives the modules their say on a pair that has passed the gates.
func (p *planner) withModules(r ruling, passed bool) ruling {
	if !passed || p.call.Modules == nil {
		return r
	}
	r.Gates = append(r.Gates, p.call.Modules(r.Decision, r.newer, r.old)...)
	r.Forced = p.call.Force
	before := r.Outcome
	if r.Outcome, r.Reason = WithModules(r.Decision); r.Outcome != before {
		r.Proposed = before
	}
	return r
}

// WithModules returns what a decision comes to, given the modules' verdicts among its gates.
// Any veto wins. A failure is never a yes. A module in shadow mode counts for nothing.
func WithModules(d memory.Decision) (memory.Outcome, string) {
	outcome, reason := d.Outcome, d.Reason
	if d.Proposed != "" {
		outcome = d.Proposed
	}
	first := func(verdict string) (memory.GateVerdict, bool) {
		i := slices.IndexFunc(d.Gates, func(g memory.GateVerdict) bool {
			return g.Verdict == verdict && !g.Shadow && (g.Module != "" || verdict == verdictFlag)
		})
		if i < 0 {
			return memory.GateVerdict{}, false
		}
		return d.Gates[i], true
	}
	veto, vetoed := first(VerdictVeto)
	failure, failed := first(VerdictFailed)
	if approval, approved := first(VerdictApprove); approved && !vetoed && outcome != memory.OutcomeSuperseded {
		outcome, reason = memory.OutcomeSuperseded, fmt.Sprintf("module %s approves: %s", approval.Module, approval.Reason)
		if limit, limited := first(verdictFlag); limited {
			outcome, reason = memory.OutcomeFlagged, fmt.Sprintf("%s, but %s", reason, limit.Reason)
		}
	}
	switch {
	case d.Forced && (vetoed || failed):
		return outcome, reason + ", forced past the modules"
	case vetoed && outcome == memory.OutcomeSuperseded:
		return memory.OutcomeKept, fmt.Sprintf("module %s vetoes: %s", veto.Module, veto.Reason)
	case failed && !vetoed && (outcome != memory.OutcomeKept || failure.MayApprove):
		return memory.OutcomeFlagged, fmt.Sprintf("module %s failed: %s", failure.Module, failure.Reason)
	}
	return outcome, reason
}

// ReachedModules reports whether a decision's pair passed the gates that come before the modules.
func ReachedModules(d memory.Decision) bool {
	return !slices.ContainsFunc(d.Gates, func(g memory.GateVerdict) bool { return g.Verdict == verdictRefuse })
}
