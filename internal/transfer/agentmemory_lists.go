package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// A knowledgeList is a list that an agentmemory export has beside its memories.
type knowledgeList struct {
	name    string // folded
	typ     string // for metadata.agentmemory_type
	content func(*object) string
}

var knowledgeLists = []knowledgeList{
	{"semanticmemories", "semantic", requiredText("fact")},
	{"proceduralmemories", "procedural", procedureText},
	{"lessons", "lesson", requiredText("content")},
}

func isKnowledgeList(name string) bool {
	return slices.ContainsFunc(knowledgeLists, func(list knowledgeList) bool { return list.name == fold(name) })
}

func requiredText(field string) func(*object) string {
	return func(o *object) string {
		o.require(field)
		return o.text(field)
	}
}

// procedureText has the name, the trigger and the numbered steps, each on a line.
func procedureText(o *object) string {
	lines := []string{o.text("name")}
	if trigger := o.text("triggerCondition"); !memory.Blank(trigger) {
		lines = append(lines, "Trigger: "+trigger)
	}
	for i, step := range o.labels("steps") {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// convert numbers the list's memories from after lastID, which it advances.
func (list knowledgeList) convert(c *converter, all records, lastID *int64) error {
	return all.each(func(at place, o *object) {
		if o.flag("deleted") {
			c.count("Entries that agentmemory had deleted, which are left out")
			return
		}
		*lastID++
		d := c.draft(at)
		d.setMetadata(o.spelling("metadata"))
		d.ID, d.Content, d.CreatedAt, d.Project = *lastID, list.content(o), o.time("createdAt"), o.text("project")
		d.Tags = slices.Concat(o.labels("concepts"), o.labels("tags"))
		if foreign := o.spelling("id"); foreign != "" {
			d.keepForeign("id", foreign)
		}
		d.keepForeign("type", list.typ)
		c.expire(d, o, "forgetAfter")
		d.keepRest(o)
		c.add(d)
	})
}
