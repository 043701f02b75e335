package transfer

import "slices"

func mem0Format(all records) *format {
	return &format{"mem0", func(c *converter) error {
		return all.each(func(at place, o *object) { c.add(mem0Memory(c, at, o)) })
	}}
}

func mem0Memory(c *converter, at place, o *object) *draft {
	d := c.draft(at)
	d.setMetadata(o.spelling("metadata"))
	fields := []string{"memory", "text", "content"}
	field := fields[max(0, slices.IndexFunc(fields, o.has))]
	o.require(field)
	d.Content, d.CreatedAt = o.text(field), o.time("created_at")
	d.Tags = slices.Concat(o.labels("categories"), o.labels("tags"))
	if id := o.spelling("id"); id != "" {
		d.keepForeign("id", id)
	}
	// mem0 leaves out whom a memory is about, so two users' "Likes tea" must not count as one.
	if user := o.spelling("user_id"); user != "" {
		d.Subjects = []string{user}
		d.keep("user_id", user)
	}
	c.expire(d, o, "expiration_date")
	d.keepRest(o)
	return d
}
