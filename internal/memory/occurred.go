package memory

import (
	"cmp"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

// An occurrence is metadata.occurred_at.
type occurrence struct {
	from, until time.Time // the day or the second; zero if there is none, or it is no time
}

func parseOccurrence(text string) occurrence {
	from, length := parseTime(text), time.Second
	if from.IsZero() {
		return occurrence{}
	}
	if len(text) == len(time.DateOnly) {
		length = 24 * time.Hour
	}
	return occurrence{from, from.Add(length - time.Microsecond)}
}

// IsTime reports whether metadata.occurred_at can be spelled so.
func IsTime(text string) bool { return !parseTime(text).IsZero() }

// ParseTime reads a time as metadata.occurred_at spells it. It is zero if that is none, or one that JSON cannot hold.
func ParseTime(text string) time.Time { return showable(parseTime(text)) }

func showable(t time.Time) time.Time {
	if !fields.InYears(t) {
		return time.Time{}
	}
	return t
}

func (m Metadata) occurrence() occurrence {
	if m.keys == nil {
		return occurrence{}
	}
	return m.keys.occurred
}

// OccurredAtWarning says why metadata.occurred_at counts for nothing, if it is there and does. It quotes nothing.
func (m Metadata) OccurredAtWarning() string {
	if m.Fields()["occurred_at"] == nil || !m.occurrence().from.IsZero() {
		return ""
	}
	return "metadata.occurred_at is not a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z, so it is kept as plain metadata"
}

// OccurredAt is when the fact became true, or the thing happened: metadata.occurred_at, or else when it was stored.
func (m *Memory) OccurredAt() time.Time {
	if at := m.Metadata.occurrence().from; !at.IsZero() {
		return at
	}
	return m.CreatedAt
}

// OccurredAt is metadata.occurred_at, as ParseTime reads it.
func (m Metadata) OccurredAt() time.Time { return showable(m.occurrence().from) }

// LastOccurredAt is the metadata key that has the time of a fact's latest repeat.
const LastOccurredAt = "last_occurred_at"

// knownAsOf is the latest time at which the memory is known to have held. A day counts as its end, so that a fact of
// today is no older than one absorbed this morning. Only a repeat puts it after the memory was stored.
func (m *Memory) knownAsOf() time.Time {
	known := m.CreatedAt
	if until := m.Metadata.occurrence().until; !until.IsZero() && until.Before(known) {
		known = until
	}
	if keys := m.Metadata.keys; keys != nil && keys.lastOccurred.After(known) {
		return keys.lastOccurred
	}
	return known
}

// ConfirmedBy returns the second at which a repeat shows that m held, and whether that is news. Between two undated facts it never is.
func (m *Memory) ConfirmedBy(repeat *Memory) (at time.Time, later bool) {
	at = repeat.knownAsOf().Truncate(time.Second)
	dated := !m.Metadata.occurrence().from.IsZero() || !repeat.Metadata.occurrence().from.IsZero()
	return at, dated && at.After(m.knownAsOf())
}

// Undated returns the metadata without its times, which hold for one telling of a fact and not for another.
func (m Metadata) Undated() Metadata {
	undated, _ := m.Patched(StoredMetadata(`{"last_occurred_at":null,"occurred_at":null,"stale_after":null}`)) // it only shrinks
	return undated
}

// LatestFirst orders memories by the time at which they are known to have held, then as NewestFirst does. It decides which of two facts is the newer.
func LatestFirst(a, b *Memory) int { return b.Recency().Compare(a.Recency()) }

// A Recency is all that LatestFirst goes by.
type Recency struct {
	known, created time.Time
	id             int64
}

// Recency returns the memory's.
func (m *Memory) Recency() Recency { return Recency{m.knownAsOf(), m.CreatedAt, m.ID} }

// Compare is positive if r is the later.
func (r Recency) Compare(other Recency) int {
	return cmp.Or(r.known.Compare(other.known), r.created.Compare(other.created), cmp.Compare(r.id, other.id))
}
