package memory

import (
	"fmt"
	"time"
)

// The bounds of a time to live. They catch a number given in the wrong unit.
const (
	MinTTL = time.Minute
	MaxTTL = 366 * 24 * time.Hour
)

// timeLayouts are the spellings of a time in metadata. Without a zone it is UTC.
var timeLayouts = []string{time.RFC3339Nano, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly}

// StaleAfter returns metadata.stale_after, or the zero time if it has none that can be read.
func (m Metadata) StaleAfter() time.Time {
	if m.keys == nil {
		return time.Time{}
	}
	return m.keys.staleAfter
}

func parseTime(text string) time.Time {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}

// StaleWarning says that the memory is past its metadata.stale_after, or is "". It hides nothing.
func (m *Memory) StaleWarning(now time.Time) string {
	if after := m.Metadata.StaleAfter(); !after.IsZero() && now.After(after) {
		return fmt.Sprintf("stale since %s; %s", after.Format(time.DateOnly), CheckAdvice)
	}
	return ""
}

// Expiry returns the soft deletion that the memory gets when its time is up.
func (m *Memory) Expiry() Retirement {
	return Retirement{State: Deleted, At: m.ExpiresAt, Reason: "its time to live ran out", Expired: true}
}

// Expired reports whether the memory is deleted because its time ran out, and not on purpose.
func (r Retirements) Expired() bool {
	deletion, _ := r.InForce(Deleted)
	return deletion.Expired
}

// A LifetimeChange is a memory's expiry before and after a write. A zero To is never.
type LifetimeChange struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to,omitzero"`
}

// String says it in words.
func (c LifetimeChange) String() string {
	return fmt.Sprintf("its lifetime changed: it was to expire at %s, and now %s", c.From.Format(time.RFC3339), DescribeExpiry(c.To))
}

// DescribeExpiry completes "it ..." for a memory with that expiry.
func DescribeExpiry(at time.Time) string {
	if at.IsZero() {
		return "never expires"
	}
	return "expires at " + at.Format(time.RFC3339)
}
