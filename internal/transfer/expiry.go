package transfer

import (
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// expire deletes a memory that is past the end that its tool set in a field, which also stays in the metadata.
// An end still to come becomes stale_after, since a store refuses expires_at unless its operator allows that.
// A date without a time is valid through that day, in UTC.
func (c *converter) expire(d *draft, o *fields.Object, field string) {
	// A copy is read, so that the field stays and a time that cannot be read stops nothing.
	probe := o.Copy()
	text := string(o.Raw(field))
	end := probe.Time(field)
	if probe.Err() != nil {
		c.count("Memories whose " + field + " cannot be read, which do not expire")
	}
	if end.IsZero() || !c.extend() {
		return
	}
	const day = 24 * time.Hour
	if _, unix := fields.ParseUnixTime(strings.Trim(text, `"`)); !unix && !strings.Contains(text, ":") && end.Equal(end.Truncate(day)) {
		end = end.Add(day)
	}
	switch {
	case !fields.InYears(end): // such as 9999-12-31, for never
	case end.After(time.Now()):
		d.keep("stale_after", end.Format(time.RFC3339))
		c.count("Memories whose " + field + " is still to come, which will then be marked stale but not deleted")
	default:
		d.ExpiresAt = end
		d.Retirements = d.Retirements.With((&memory.Memory{ExpiresAt: end}).Expiry())
		c.count("Memories past their " + field + ", which come in as deleted")
	}
}
