package transfer

import (
	"slices"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// agentMemoryFormat numbers the memories in the file's order, since their own ids are strings.
// lists has the records of those knowledgeLists that the file has.
func agentMemoryFormat(all records, lists map[string]records) *format {
	return &format{"agentmemory", func(c *converter) error {
		history, err := agentMemoryHistory(all)
		if err != nil {
			return err
		}
		var id int64
		err = all.each(func(at place, o *fields.Object) {
			id++
			c.add(agentMemory(c, at, id, o, history))
		})
		if err != nil {
			return err
		}
		for _, list := range knowledgeLists {
			if entries := lists[list.name]; entries != nil && c.extend() {
				if err := list.convert(c, entries, &id); err != nil {
					return err
				}
			}
		}
		history.writeLinks(c)
		return nil
	}}
}

func agentMemoryHistory(all records) (*lineage, error) {
	history, ids, replaced, latest := newLineage(), map[string]int64{}, [][]string{nil}, map[int64]bool{}
	err := all.each(func(at place, o *fields.Object) {
		id := int64(len(replaced))
		ids[o.Spelling("id")], latest[id], replaced = id, o.Flag("isLatest"), append(replaced, foreignList(o, "supersedes"))
		history.add(id, at, o.Time("createdAt"))
	})
	for successor, names := range replaced {
		for _, name := range names {
			if old := ids[name]; latest[old] {
				history.relate(int64(successor), old, memory.LinkRelatedTo, reasonOneSided)
			} else if old != 0 {
				history.supersede(old, int64(successor))
			}
		}
	}
	history.settle()
	return history, err
}

func agentMemory(c *converter, at place, id int64, o *fields.Object, history *lineage) *draft {
	d := c.draft(at)
	d.setMetadata(o.Spelling("metadata"))
	d.ID, d.Content, d.CreatedAt, d.Project = id, o.Text("content"), o.Time("createdAt"), o.Text("project")
	if memory.Blank(d.Content) {
		d.Content = o.Text("title")
	}
	d.Tags, d.Retirements = slices.Concat(foreignList(o, "concepts"), foreignList(o, "tags")), history.retirements(id)
	if stated, latest := o.Has("isLatest"), o.Flag("isLatest"); stated && !latest && d.Retirements == nil {
		d.Retirements = memory.Retirements{{State: memory.Superseded, At: d.CreatedAt, Reason: "agentmemory had a later version"}}
	}
	if foreign := o.Spelling("id"); foreign != "" {
		d.keepForeign("id", foreign)
	}
	if replaced := foreignList(o, "supersedes"); len(replaced) > 0 {
		d.keepForeign("supersedes", replaced)
	}
	// Here a type is a scope: a typed memory would never meet the plain facts that update it.
	if typ := o.Text("type"); typ != "" {
		d.keepForeign("type", typ)
	}
	c.expire(d, o, "forgetAfter")
	d.keepRest(o)
	return d
}
