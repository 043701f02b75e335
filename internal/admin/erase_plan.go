package admin

import (
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// An erasePlan is what an erasure does to one generation.
type erasePlan struct {
	snapshot *corpus.Snapshot
	// ids are the memories to purge. Each comes before the one through which it was found, so that a repeat finds the rest.
	ids    []int64
	purged map[int64]bool
	// reassigned are the memories that stay, with revisions that were about the subject.
	reassigned map[int64]bool
}

// planErasure takes the generation's edits and decisions that name the subject. It also purges the memories for which isCopy, unless nil, holds.
func planErasure(snapshot *corpus.Snapshot, subject string, history memory.Records, isCopy func(*memory.Memory) bool) *erasePlan {
	snapshot = snapshot.WithActivity(time.Time{})
	p := &erasePlan{snapshot: snapshot, purged: map[int64]bool{}, reassigned: map[int64]bool{}}
	for m := range snapshot.All() {
		if slices.Contains(m.Subjects, subject) || isCopy != nil && isCopy(m) || isStubNaming(m, subject) {
			p.add(m)
		}
	}
	p.addFromHistory(subject, history)
	for i := 0; i < len(p.ids); i++ {
		p.addDependants(snapshot.Get(p.ids[i]))
	}
	slices.Reverse(p.ids)
	maps.DeleteFunc(p.reassigned, func(id int64, _ bool) bool { return p.purged[id] })
	return p
}

func (p *erasePlan) empty() bool { return len(p.ids)+len(p.reassigned) == 0 }

func (p *erasePlan) add(m *memory.Memory) {
	if !p.purged[m.ID] {
		p.ids, p.purged[m.ID] = append(p.ids, m.ID), true
	}
}

// isStubNaming reports whether an earlier purge has left the name, as that of an agent, a caller or a project.
func isStubNaming(m *memory.Memory, subject string) bool {
	if m.State() != memory.Purged || !m.Mentions(subject) {
		return false
	}
	return memory.Purge{IDs: []int64{m.ID}, Subject: subject}.Of(memory.Records{Memories: []*memory.Memory{m}}).Len() > 0
}

// addFromHistory adds the earlier versions that were once about the subject, and the stubs whose history has its name.
func (p *erasePlan) addFromHistory(subject string, history memory.Records) {
	addStub := func(id int64, caller string) {
		if m := p.snapshot.Get(id); m != nil && m.State() == memory.Purged && caller == subject {
			p.add(m)
		}
	}
	for _, d := range history.Decisions {
		addStub(d.New, d.Caller)
		addStub(d.Old, d.Caller)
	}
	for _, edit := range history.Edits {
		addStub(edit.ID, edit.By)
		m := p.snapshot.Get(edit.ID)
		if m == nil || !edit.WasAbout(subject) {
			continue
		}
		if _, superseded := m.InForce(memory.Superseded); superseded || m.State() == memory.Purged {
			p.add(m)
		} else {
			p.reassigned[m.ID] = true
		}
	}
}

// addDependants adds what goes with m though it is not about the subject.
func (p *erasePlan) addDependants(m *memory.Memory) {
	for _, link := range p.snapshot.Links(m.ID) {
		if other := p.snapshot.Get(link.Other(m.ID)); other != nil && m.State() != memory.Purged && p.goesWith(m, other, link) {
			p.add(other)
		}
	}
}

// goesWith reports whether other is a fragment of m, an earlier version about nobody,
// or a fact about nobody that was extracted from the turn m, and so has cited it since it was made.
func (p *erasePlan) goesWith(m, other *memory.Memory, link memory.Link) bool {
	aboutNobody := len(other.Subjects) == 0
	switch {
	case p.snapshot.Joins(link):
		return link.To == m.ID
	case p.reassigned[other.ID], other.Document != "", other.State() == memory.Purged:
		return false
	case link.Type == memory.LinkSupersedes:
		return link.From == m.ID && aboutNobody
	}
	return aboutNobody && m.IsTurn() && link.Type == memory.LinkReferences && link.To == m.ID && link.CreatedAt.Equal(other.CreatedAt)
}

// survivors returns the memories that stay, though they or their earlier versions were about the subject.
func (p *erasePlan) survivors() []int64 {
	ids := slices.Collect(maps.Keys(p.reassigned))
	for _, id := range p.ids {
		if next := p.snapshot.Get(p.snapshot.Get(id).Successor()); next != nil && !p.purged[next.ID] && next.State() != memory.Purged {
			ids = append(ids, next.ID)
		}
	}
	return ids
}

// copies returns a test for the memories of a displaced generation that are about nobody there, and have a text that only the plan's have here.
func (p *erasePlan) copies() func(*memory.Memory) bool {
	texts := map[string]bool{}
	for _, id := range p.ids {
		texts[p.snapshot.Get(id).Content] = true
	}
	for m := range p.snapshot.All() {
		if !p.purged[m.ID] {
			delete(texts, m.Content)
		}
	}
	return func(m *memory.Memory) bool { return len(m.Subjects) == 0 && m.Content != "" && texts[m.Content] }
}
