package cli

import (
	"fmt"
	"strings"
	"time"
)

// asOfFlag takes a read back in time.
type asOfFlag struct {
	AsOf moment `placeholder:"TIME" help:"Show what was live then: 2026-03-01 (the end of that day), '2026-03-01 14:30', RFC 3339, or an age such as 7d. No zone means UTC."`
}

// A moment is a time on the command line. The zero value is none given.
type moment struct{ at time.Time }

// UnmarshalText takes a time without a zone for the end of its day, minute or second,
// so that a time that a command printed includes what happened at it.
func (m *moment) UnmarshalText(text []byte) error {
	given := strings.ToUpper(strings.TrimSpace(string(text)))
	if at, err := time.Parse(time.RFC3339, strings.Replace(given, " ", "T", 1)); err == nil && !at.IsZero() {
		m.at = at
		return nil
	}
	zoneless := strings.Replace(strings.TrimSuffix(given, " UTC"), "T", " ", 1)
	for layout, unit := range map[string]time.Duration{time.DateOnly: 24 * time.Hour, "2006-01-02 15:04": time.Minute, time.DateTime: time.Second} {
		if at, err := time.Parse(layout, zoneless); err == nil {
			if m.at = at; !strings.ContainsAny(zoneless, ".,") {
				m.at = at.Add(unit - time.Microsecond)
			}
			return nil
		}
	}
	var ago age
	if ago.UnmarshalText(text) != nil {
		return fmt.Errorf("%q is not a time such as 2026-03-01, \"2026-03-01 14:30\" or 2026-03-01T14:30:00+01:00, or an age such as 7d", text)
	}
	m.at = time.Now().Add(-time.Duration(ago))
	return nil
}

// noteAsOf says how --as-of was understood.
func (in *invocation) noteAsOf(f asOfFlag) {
	if !f.AsOf.at.IsZero() {
		in.note("As of %s. States, labels and conflicts are the present ones.", timestamp(f.AsOf.at))
	}
}
