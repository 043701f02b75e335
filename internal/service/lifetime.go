package service

import (
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A Lifetime has a memory deleted by itself, after a time or at one.
type Lifetime struct {
	TTLSeconds *int64    `json:"ttl_seconds,omitempty"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
}

func (l Lifetime) field() string {
	switch {
	case l.TTLSeconds != nil:
		return "ttl_seconds"
	case !l.ExpiresAt.IsZero():
		return "expires_at"
	}
	return ""
}

func (l Lifetime) check(allowed bool) error {
	switch {
	case l.field() == "":
		return nil
	case !allowed:
		return memory.Invalid(l.field(), "expiry is off here (MEMWEIR_ALLOW_TTL=1 turns it on); metadata.stale_after warns without deleting")
	case l.TTLSeconds != nil && !l.ExpiresAt.IsZero():
		return memory.Invalid("ttl_seconds", "give it or expires_at, not both")
	}
	return nil
}

// end returns when the memory expires, or the zero time. now is the database's.
func (l Lifetime) end(now time.Time) (time.Time, error) {
	seconds := l.ExpiresAt.Sub(now).Seconds()
	if l.TTLSeconds != nil {
		seconds = float64(*l.TTLSeconds)
	}
	switch {
	case l.field() == "":
		return time.Time{}, nil
	case seconds < memory.MinTTL.Seconds() || seconds > memory.MaxTTL.Seconds():
		return time.Time{}, memory.Invalid(l.field(), "must lie between a minute and a year from now, not %.0f seconds", seconds)
	case l.TTLSeconds != nil:
		return memory.Timestamp(now.Add(time.Duration(seconds) * time.Second)), nil
	}
	return memory.Timestamp(l.ExpiresAt), nil
}
