package cli

import (
	"math"
	"reflect"
	"time"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/terminal"
)

// asOfFlag takes a read back in time.
type asOfFlag struct {
	AsOf moment `placeholder:"TIME" help:"Show what was live then: 2026-03-01 (the end of that day), '2026-03-01 14:30', RFC 3339, or an age such as 30min, 7d or 3mo. No zone means UTC."`
}

// A moment is a time on the command line. The zero value is none given. A time without a zone is the end
// of its day, minute or second, so that a time that a command printed includes what happened at it.
type moment struct{ at time.Time }

func (m *moment) UnmarshalText(text []byte) (err error) {
	m.at, err = readTime(string(text), dates.End)
	return err
}

// An outset is a moment that is the start of its day, minute or second.
type outset struct{ at time.Time }

func (o *outset) UnmarshalText(text []byte) (err error) {
	o.at, err = readTime(string(text), dates.Start)
	return err
}

// readTime takes 30m for minutes, as every duration on the command line does.
func readTime(text string, read func(string, time.Time) (time.Time, error)) (time.Time, error) {
	if ago, err := time.ParseDuration(text); err == nil && ago > 0 {
		return time.Now().Add(-ago), nil
	}
	return read(text, time.Now())
}

// noteAsOf says how --as-of was understood.
func (in *invocation) noteAsOf(f asOfFlag) {
	if !f.AsOf.at.IsZero() {
		in.note("As of %s. States, labels and conflicts are the present ones.", terminal.Time(f.AsOf.at))
	}
}

// duration decodes a flag that is a time.Duration, with the units of an age.
func duration(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("duration")
	if err != nil {
		return err
	}
	d, err := dates.Duration(token.String())
	target.SetInt(int64(d))
	return err
}

// An age is a duration that is not negative, and may begin with days.
type age time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *age) UnmarshalText(text []byte) error {
	d, err := dates.Duration(string(text))
	*a = age(d)
	return err
}

// seconds returns nil for no age.
func (a *age) seconds() *int {
	if a == nil {
		return nil
	}
	return new(int(min(time.Duration(*a)/time.Second, math.MaxInt32)))
}
