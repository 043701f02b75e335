package memory

import (
	"fmt"
	"slices"
)

// Problems returns each way in which the records of a whole store contradict each
// other. The memories must carry their retirements.
func (r Records) Problems() []string {
	c := integrity{successors: make(map[int64]int64, len(r.Memories))}
	for _, m := range r.Memories {
		c.successors[m.ID] = m.Successor()
	}
	for _, k := range kinds {
		k.checkAll(&c, &r)
	}
	for _, id := range Cycles(c.successors) {
		c.report("memory %d is in a cycle of supersessions", id)
	}
	return c.problems
}

type integrity struct {
	successors map[int64]int64 // of every memory; 0 for none
	problems   []string
}

func (c *integrity) report(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

// Cycles returns the highest id of each cycle in a map from memories to their successors, ascending.
func Cycles(successors map[int64]int64) []int64 {
	var highest []int64
	reachedFrom := make(map[int64]int64, len(successors))
	for start := range successors {
		id := start
		for ; id != 0 && reachedFrom[id] == 0; id = successors[id] {
			reachedFrom[id] = start
		}
		if id == 0 || reachedFrom[id] != start {
			continue
		}
		top := id
		for member := successors[id]; member != id; member = successors[member] {
			top = max(top, member)
		}
		highest = append(highest, top)
	}
	slices.Sort(highest)
	return highest
}
