package commit

import (
	"slices"
	"time"
)

// turnTime is how long a round goes on planning while another caller waits for it.
const turnTime = 50 * time.Millisecond

// turns orders the writes of a commit loop, so that a write waits for at most one slow plan of each
// other caller. It knows a caller only while that one has a write waiting. Only the loop uses it.
type turns struct {
	callers []*turn // in the order in which the next round serves them
}

// A turn is one caller's place in the loop.
type turn struct {
	name   string
	served bool // by the last round
	slow   bool // its last plan took more than turnTime
}

// arrange returns each caller's first write, then each one's second, and so on.
// Those whom the last round served come after all the others.
func (t *turns) arrange(writes []*pending) []*pending {
	waiting := map[string][]*pending{}
	for _, p := range writes {
		if waiting[p.caller] == nil && t.of(p.caller) == nil {
			t.callers = append(t.callers, &turn{name: p.caller})
		}
		waiting[p.caller] = append(waiting[p.caller], p)
	}
	var ahead, behind []*turn
	for _, c := range t.callers {
		switch {
		case waiting[c.name] == nil:
		case c.served:
			c.served, behind = false, append(behind, c)
		default:
			ahead = append(ahead, c)
		}
	}
	t.callers = slices.Concat(ahead, behind)
	arranged := make([]*pending, 0, len(writes))
	for nth := 0; len(arranged) < len(writes); nth++ {
		for _, c := range t.callers {
			if own := waiting[c.name]; nth < len(own) {
				arranged = append(arranged, own[nth])
			}
		}
	}
	return arranged
}

func (t *turns) of(name string) *turn {
	if i := slices.IndexFunc(t.callers, func(c *turn) bool { return c.name == name }); i >= 0 {
		return t.callers[i]
	}
	return nil
}

// fill plans arranged writes into the group until it is full, or going on would hold up another
// caller: one that is in the group, one further back, or one that newcomer reports. The first is always planned.
func (t *turns) fill(g *group, writes []*pending, newcomer func(other string) bool) {
	began := time.Now()
	for i, p := range writes {
		caller := t.of(p.caller)
		overdue := i > 0 && (caller.slow || time.Since(began) > turnTime)
		if g.full || overdue && (len(t.callers) > 1 || newcomer(p.caller)) {
			return
		}
		planning := time.Now()
		g.add(p)
		caller.slow = time.Since(planning) > turnTime
		// A write that did not fit keeps its place, and so comes first in an empty group.
		caller.served = caller.served || p.settled || g.holds(p)
	}
}
