package service

import (
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// lifetimeField names the field that gives the lifetime, or is "" if there is none.
func lifetimeField(l api.Lifetime) string {
	switch {
	case l.TTLSeconds != nil:
		return "ttl_seconds"
	case !l.ExpiresAt.IsZero():
		return "expires_at"
	}
	return ""
}

func checkLifetime(c host.Call, l api.Lifetime) error {
	switch {
	case lifetimeField(l) == "":
		return nil
	case c.AllowTTL && l.TTLSeconds != nil && !l.ExpiresAt.IsZero():
		return memory.Invalid("ttl_seconds", "give it or expires_at, not both")
	}
	return c.CheckTTL(lifetimeField(l))
}

// expiry returns when the memory expires, or the zero time. now is the database's.
func expiry(l api.Lifetime, now time.Time) (time.Time, error) {
	switch left := l.ExpiresAt.Sub(now); {
	case l.TTLSeconds != nil:
		return memory.Timestamp(now.Add(time.Duration(*l.TTLSeconds) * time.Second)), nil
	case l.ExpiresAt.IsZero():
		return time.Time{}, nil
	case left < memory.MinTTL || left > memory.MaxTTL:
		return time.Time{}, memory.Invalid("expires_at", "must lie between a minute and a year from now, not %.0f seconds", left.Seconds())
	}
	return memory.Timestamp(l.ExpiresAt), nil
}
