package absorb

import "github.com/memweir/memweir/internal/memory"

// carryBoost keeps a memory lifted when another takes its place.
func (p *planner) carryBoost(from, to *memory.Memory) {
	if from.Boost == 0 || !p.call.Caller.MayWrite(to) {
		return
	}
	p.catchUp()
	if to = p.snapshot.Get(to.ID); from.Boost > to.Boost {
		p.write(to.Reboost(from.Boost, p.call.Now, p.call.Caller.Name()))
	}
}
