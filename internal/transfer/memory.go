package transfer

import (
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

func decodeMemory(o *object) memory.Records {
	m := &memory.Memory{
		ID: o.id("id"), Project: o.project(), Source: o.boundedText("source", memory.MaxSourceChars),
		Author: o.text("author"), CreatedAt: o.time("created_at"), Revision: o.revision("revision"),
		Recheck: o.flag("recheck"), ExpiresAt: o.time("expires_at"),
		Labels: memory.Labels{Tags: o.list("tags"), Metadata: o.metadata()},
		Access: decodeAccess(o),
	}
	o.check(memory.TagPolicy{}.Check(m.Tags))
	m.Retirements = o.retirements(m.ID)
	m.Content = o.content(m.State())
	records := memory.Records{Memories: []*memory.Memory{m}}
	if raw := o.take("vector"); raw != nil {
		vector := nested(o, "vector", raw, decodeVector)
		vector.ID = m.ID
		records.Vectors = []memory.Vector{vector}
		if m.State() == memory.Purged {
			o.fail("vector", "a purged memory has none")
		}
	}
	return records
}

func decodeAccess(o *object) memory.Access {
	return memory.Access{Owner: o.text("owner"), Readers: o.set("readers"), Writers: o.set("writers"), Subjects: o.set("subjects")}
}

func (o *object) content(state memory.State) string {
	if state != memory.Purged {
		o.require("content")
	}
	content := o.text("content")
	switch {
	case state != memory.Purged && memory.Blank(content):
		o.fail("content", "is blank")
	case state != memory.Purged:
		o.check(memory.CheckText("content", content, 1, memory.MaxContentChars))
	case content != "":
		o.fail("content", "must be empty, as the memory is purged")
	}
	return content
}

func (o *object) project() string {
	project := o.text("project")
	if project != "" {
		o.check(memory.Projects{}.Check("project", project))
	}
	return project
}

// metadata also takes the object inside a string, as dumps of SQL tables have it.
func (o *object) metadata() (metadata memory.Metadata) {
	if text := o.spelling("metadata"); text != "" {
		o.check(metadata.UnmarshalJSON([]byte(text)))
	}
	return metadata
}

func (o *object) set(field string) []string {
	return slices.Compact(slices.Sorted(slices.Values(o.list(field))))
}

// retirements reads a memory's record of state changes. If the line has none, state and superseded_by imply it.
func (o *object) retirements(id int64) memory.Retirements {
	successor, listed := o.id("superseded_by"), o.has("retirements")
	var all memory.Retirements
	all = append(all, nestedList(o, "retirements", decodeRetirement)...)
	if !listed && successor != 0 {
		all = all.With(memory.Retirement{State: memory.Superseded, Successor: successor})
	}
	state := choice(o, "state", all.State(), memory.Active, memory.Superseded, memory.Deleted, memory.Purged)
	if !listed && state != memory.Active && state != all.State() {
		all = all.With(memory.Retirement{State: state})
	}
	switch {
	case state != all.State() && listed:
		o.fail("state", "is %s, but its retirements make it %s", state, all.State())
	case state != all.State():
		o.fail("state", "is %s, but superseded_by is set", state)
	case successor != 0 && successor != all.Successor():
		o.fail("superseded_by", "is %d, but its retirements say otherwise", successor)
	}
	o.checkRetirements(id, all)
	return all
}

func (o *object) checkRetirements(id int64, all memory.Retirements) {
	inForce := map[memory.State]bool{}
	for _, r := range all {
		if id != 0 && r.Successor == id {
			o.fail("superseded_by", "a memory cannot supersede itself")
		}
		if r.UndoneAt.IsZero() {
			if inForce[r.State] {
				o.fail("retirements", "the memory is %s twice at once", r.State)
			}
			inForce[r.State] = true
		}
	}
}

func decodeRetirement(o *object) memory.Retirement {
	r := memory.Retirement{
		State: choice(o, "state", "", memory.Superseded, memory.Deleted, memory.Purged),
		At:    o.time("at"), By: o.text("by"), Reason: o.text("reason"), Successor: o.id("successor"),
		UndoneAt: o.time("undone_at"), UndoneBy: o.text("undone_by"), Expired: o.flag("expired"),
	}
	if r.Successor != 0 && r.State != memory.Superseded {
		o.fail("successor", "belongs only to the state superseded")
	}
	return r
}
