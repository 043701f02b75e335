package transfer

import (
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

func memoraExportFormat(all records) *format {
	return &format{"memora", func(c *converter) error {
		c.note("A memora export carries no links, so superseded memories look current. " +
			"To keep them, import memora's database file with --strategy replace, which takes the place of all that the store holds.")
		return all.each(func(at place, o *fields.Object) {
			d := c.draft(at)
			d.setMetadata(o.Spelling("metadata"))
			d.ID, d.Content, d.CreatedAt, d.Project = o.Integer("id", 1, memory.MaxID), o.Text("content"), o.Time("created_at"), o.Text("project")
			d.Tags, d.systemTags = foreignList(o, "tags"), foreignList(o, "system_tags")
			d.keepRest(o)
			c.addMemora(d)
		})
	}}
}

func (c *converter) addMemora(d *draft) {
	if _, unfinished := d.Metadata["import_attempt"]; unfinished {
		c.count("Rows of imports that memora never finished, which are left out")
		return
	}
	if d.ID != 0 {
		d.keepForeign("id", d.ID)
	}
	c.add(d)
}
