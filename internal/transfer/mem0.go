package transfer

import (
	"slices"

	"github.com/memweir/memweir/internal/memory/fields"
)

func mem0Format(all records) *format {
	return &format{"mem0", func(c *converter) error {
		return all.each(func(at place, o *fields.Object) { c.add(mem0Memory(c, at, o)) })
	}}
}

func mem0Memory(c *converter, at place, o *fields.Object) *draft {
	d := c.draft(at)
	d.setMetadata(o.Spelling("metadata"))
	names := []string{"memory", "text", "content"}
	field := names[max(0, slices.IndexFunc(names, o.Has))]
	o.Require(field)
	d.Content, d.CreatedAt = o.Text(field), o.Time("created_at")
	d.Tags = slices.Concat(foreignList(o, "categories"), foreignList(o, "tags"))
	if id := o.Spelling("id"); id != "" {
		d.keepForeign("id", id)
	}
	// mem0 leaves out whom a memory is about, so two users' "Likes tea" must not count as one.
	if user := o.Spelling("user_id"); user != "" {
		d.Subjects = []string{user}
		d.keep("user_id", user)
	}
	c.expire(d, o, "expiration_date")
	d.keepRest(o)
	return d
}
