package transfer

import (
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

const (
	reasonSpare    = "it also superseded the other, in a fork or a cycle"
	reasonOneSided = "it claimed to supersede the other, which stayed current"
)

// A lineage is the links among a foreign file's memories. Their supersessions may
// fork and cycle, where one of our memories has one successor and no cycle.
type lineage struct {
	places     map[int64]place
	created    map[int64]time.Time
	replaced   map[int64][]int64 // what each memory supersedes
	successors map[int64]int64   // set by settle
	links      []memory.Link
}

func newLineage() *lineage {
	return &lineage{places: map[int64]place{}, created: map[int64]time.Time{}, replaced: map[int64][]int64{}, successors: map[int64]int64{}}
}

func (l *lineage) add(id int64, at place, created time.Time) {
	l.places[id], l.created[id] = at, created
}

func (l *lineage) has(id int64) bool { return l.places[id].Line != 0 }

func (l *lineage) supersede(old, successor int64) {
	if old != successor {
		l.replaced[successor] = append(l.replaced[successor], old)
	}
}

func (l *lineage) relate(from, to int64, typ memory.LinkType, reason string) {
	if from != to {
		l.links = append(l.links, memory.Link{From: from, To: to, Type: typ, Reason: reason, CreatedAt: l.later(from, to)})
	}
}

// later stands for the time of a link, which the other tools do not record.
func (l *lineage) later(a, b int64) time.Time {
	return slices.MaxFunc([]time.Time{l.created[a], l.created[b]}, time.Time.Compare)
}

// settle gives each superseded memory the successor that is nearest to a live one, and keeps its others as plain links.
func (l *lineage) settle() {
	l.descend(l.live(), map[int64]bool{}, func(old, successor int64) { l.successors[old] = successor })
	for _, successor := range slices.Sorted(maps.Keys(l.replaced)) {
		for _, old := range l.replaced[successor] {
			if l.successors[old] != successor {
				l.relate(successor, old, memory.LinkRelatedTo, reasonSpare)
			}
		}
	}
}

// live returns, descending, the heads of the lineages: what nothing supersedes, and the highest id of a cycle with no way out.
func (l *lineage) live() []int64 {
	ids := slices.Sorted(maps.Keys(l.replaced))
	slices.Reverse(ids)
	// The first round starts from every head, and from some others. Each of those
	// comes before a head that leads to it, so the round backwards drops it.
	for range 2 {
		seen := map[int64]bool{}
		ids = slices.DeleteFunc(ids, func(id int64) bool {
			if seen[id] {
				return true
			}
			l.descend([]int64{id}, seen, func(_, _ int64) {})
			return false
		})
		slices.Reverse(ids)
	}
	return ids
}

// descend visits, breadth first, each memory not yet seen that those in the queue supersede, at any remove.
func (l *lineage) descend(queue []int64, seen map[int64]bool, visit func(old, successor int64)) {
	for _, id := range queue {
		seen[id] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, old := range l.replaced[queue[0]] {
			if !seen[old] {
				seen[old], queue = true, append(queue, old)
				visit(old, queue[0])
			}
		}
	}
}

func (l *lineage) retirements(id int64) memory.Retirements {
	if successor := l.successors[id]; successor != 0 {
		return memory.Retirements{{State: memory.Superseded, Successor: successor, At: l.later(id, successor)}}
	}
	return nil
}

// writeLinks writes each link once, though both of its ends may list it. The retirements imply those that supersede.
func (l *lineage) writeLinks(c *converter) {
	written := map[memory.Link]bool{}
	for _, link := range l.links {
		key := memory.Link{From: link.From, To: link.To, Type: link.Type}
		if link.Type == memory.LinkRelatedTo || link.Type == memory.LinkContradicts {
			key.From, key.To = min(link.From, link.To), max(link.From, link.To)
		}
		if link.Reason == reasonSpare || link.Reason == reasonOneSided {
			c.count("Supersessions that fork, cycle or are one-sided, which are kept as related_to links")
		}
		if !written[key] {
			written[key] = true
			c.link(l.places[link.From], link)
		}
	}
}
