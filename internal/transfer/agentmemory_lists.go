package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// A knowledgeList is a list that an agentmemory export has beside its memories.
type knowledgeList struct {
	name    string // folded
	typ     string // for metadata.agentmemory_type
	content func(*fields.Object) string
}

var knowledgeLists = []knowledgeList{
	{"semanticmemories", "semantic", requiredText("fact")},
	{"proceduralmemories", "procedural", procedureText},
	{"lessons", "lesson", requiredText("content")},
}

func isKnowledgeList(name string) bool {
	return slices.ContainsFunc(knowledgeLists, func(list knowledgeList) bool { return list.name == fields.Fold(name) })
}

func requiredText(field string) func(*fields.Object) string {
	return func(o *fields.Object) string {
		o.Require(field)
		return o.Text(field)
	}
}

// procedureText has the name, the trigger and the numbered steps, each on a line.
func procedureText(o *fields.Object) string {
	lines := []string{o.Text("name")}
	if trigger := o.Text("triggerCondition"); !memory.Blank(trigger) {
		lines = append(lines, "Trigger: "+trigger)
	}
	for i, step := range foreignList(o, "steps") {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// convert numbers the list's memories from after lastID, which it advances.
func (list knowledgeList) convert(c *converter, all records, lastID *int64) error {
	return all.each(func(at place, o *fields.Object) {
		if o.Flag("deleted") {
			c.count("Entries that agentmemory had deleted, which are left out")
			return
		}
		*lastID++
		d := c.draft(at)
		d.setMetadata(o.Spelling("metadata"))
		d.ID, d.Content, d.CreatedAt, d.Project = *lastID, list.content(o), o.Time("createdAt"), o.Text("project")
		d.Tags = slices.Concat(foreignList(o, "concepts"), foreignList(o, "tags"))
		if foreign := o.Spelling("id"); foreign != "" {
			d.keepForeign("id", foreign)
		}
		d.keepForeign("type", list.typ)
		c.expire(d, o, "forgetAfter")
		d.keepRest(o)
		c.add(d)
	})
}
