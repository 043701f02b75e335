package importer

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

func referenceOf(ordinal int, entry transfer.Entry) reference {
	r := reference{ordinal: ordinal, line: entry.Line, modules: entry.Records.Modules}
	entry.Records.EachID(func(id *int64) { r.ids = append(r.ids, *id) })
	for _, link := range entry.Records.Links {
		if link.Type == memory.LinkSupersedes {
			r.link = &link
		}
	}
	return r
}

// checkSuccessors refuses the memories whose successor is missing, and one of each
// cycle. When lines are skipped, what a refused memory had superseded is kept, and
// stays superseded: one bad line must not take a whole history with it.
func (p *Plan) checkSuccessors() {
	successors := map[int64]int64{}
	for _, it := range p.order {
		if it.fileID != 0 && it.successor != 0 {
			successors[it.fileID] = it.successor
		}
	}
	for _, id := range memory.Cycles(successors) {
		p.refuseItem(p.byFileID[id], fmt.Errorf("superseded_by: memory %d would supersede itself, by way of %d", id, successors[id]))
	}
	for _, it := range p.order {
		switch {
		case it.successor == 0 || p.byFileID[it.successor] != nil || p.refused[it.ordinal]:
		case p.options.SkipInvalid:
			p.orphans++
		default:
			p.refuse(it.ordinal, it.line, fmt.Errorf("superseded_by: the file has no valid memory %d", it.successor))
		}
	}
	p.order = slices.DeleteFunc(p.order, func(it *item) bool { return p.refused[it.ordinal] })
}

func (p *Plan) refuseItem(it *item, problem error) {
	p.refuse(it.ordinal, it.line, problem)
	delete(p.byFileID, it.fileID)
}

func (p *Plan) checkReference(r reference) error {
	for _, id := range r.ids {
		if p.byFileID[id] == nil {
			return fmt.Errorf("it refers to memory %d, and the file has no valid one with that id", id)
		}
	}
	if r.link == nil {
		return p.code.covers(r.modules)
	}
	old := p.byFileID[r.link.To]
	if (old.successor == r.link.From) == r.link.Removed() {
		return fmt.Errorf("this supersedes link and the state of memory %d on line %d disagree", old.fileID, old.line)
	}
	old.linked = old.linked || !r.link.Removed()
	return nil
}
