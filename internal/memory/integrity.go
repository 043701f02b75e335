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
	for _, s := range r.States {
		c.needs("a state", s.ID)
	}
	for _, v := range r.Vectors {
		c.needs("a vector", v.ID)
		if len(v.Embedding[0]) != len(r.Vectors[0].Embedding[0]) {
			c.report("the vector of memory %d has another dimension than the first", v.ID)
		}
	}
	for _, d := range r.Decisions {
		c.needs("a decision", d.New, d.Old)
	}
	for _, e := range r.Edits {
		c.needs("an edit", e.ID)
	}
	for _, f := range r.Filings {
		c.needs("a filing", f.ID)
	}
	c.checkCode(r)
	c.checkLinks(r)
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

func (c *integrity) needs(what string, ids ...int64) {
	for _, id := range ids {
		if _, exists := c.successors[id]; !exists {
			c.report("%s refers to memory %d, which does not exist", what, id)
		}
	}
}

// checkLinks holds supersedes links and superseded states to each other.
func (c *integrity) checkLinks(r Records) {
	linked := map[int64]bool{}
	for _, l := range r.Links {
		c.needs(fmt.Sprintf("a %s link", l.Type), l.From, l.To)
		switch {
		case l.Type != LinkSupersedes || l.Removed():
		case c.successors[l.To] == l.From:
			linked[l.To] = true
		default:
			c.report("a link says that memory %d supersedes %d, whose state says otherwise", l.From, l.To)
		}
	}
	for _, m := range r.Memories {
		if m.Successor() != 0 && !linked[m.ID] {
			c.report("memory %d is superseded by %d without a link", m.ID, m.Successor())
		}
	}
}

func (c *integrity) checkCode(r Records) {
	held := map[string]int{}
	for _, chunk := range r.Chunks {
		held[chunk.SHA256] += len(chunk.Data)
	}
	for _, module := range r.Modules {
		if slices.ContainsFunc(module.Versions, func(d Deployment) bool { return held[d.SHA256] != d.Size }) {
			c.report("the code of module %s is incomplete", module.Name)
		}
	}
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
