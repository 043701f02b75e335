package transfer

import "strings"

// documentKinds are the types that memora gives a typed tag and memweir does not.
var documentKinds = map[string]string{"section": "sections", "document_root": "documents", "document_fragment": "documents"}

// isDocumentTag reports whether memora would apply the tag to a memory of that type and project.
func isDocumentTag(tag, typ, project string) bool {
	kind := documentKinds[typ]
	return kind != "" && (tag == strings.TrimPrefix(project+"/"+kind, "/") || tag == "memora/"+kind)
}

func memoraExportFormat(all records) *format {
	return &format{"memora", func(c *converter) error {
		c.note("A memora export carries no links, so superseded memories look current. Import memora's database file instead to keep them.")
		return all.each(func(at place, o *object) {
			d := c.draft(at)
			d.setMetadata(o.spelling("metadata"))
			d.ID, d.Content, d.CreatedAt, d.Project = o.id("id"), o.text("content"), o.time("created_at"), o.text("project")
			d.Tags, d.systemTags = o.labels("tags"), o.labels("system_tags")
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
