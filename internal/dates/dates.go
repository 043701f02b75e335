// Package dates reads times as people write them, in arguments and in queries. Without a zone, a time is UTC.
package dates

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
)

// A Range is a stretch of time, both ends included.
type Range struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Contains reports whether t lies in the range.
func (r Range) Contains(t time.Time) bool { return !t.Before(r.From) && !t.After(r.To) }

// until returns the range that ends just before next.
func until(from, next time.Time) Range { return Range{from, next.Add(-time.Microsecond)} }

// Start returns the first moment of a date or time, or the moment that lies an age such as 7d before now.
func Start(text string, now time.Time) (time.Time, error) {
	r, err := parse(text, now)
	return r.From, err
}

// End is Start, but takes a date, minute or second without a zone to its last moment.
func End(text string, now time.Time) (time.Time, error) {
	r, err := parse(text, now)
	return r.To, err
}

// Instant reads only an RFC 3339 time, and returns it in UTC. It refuses the zero time, which stands for none.
func Instant(text string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil || at.IsZero() {
		return time.Time{}, errors.New("must be a time with a zone, such as 2027-01-31T09:00:00Z")
	}
	return at.UTC(), nil
}

var (
	agePattern = lazy.Regexp(`^(\d{1,4}) ?(s|min|h|d|w|mo?|y)$`)
	precisions = map[string]time.Duration{time.DateOnly: 24 * time.Hour, "2006-01-02 15:04": time.Minute, time.DateTime: time.Second}
)

func parse(text string, now time.Time) (Range, error) {
	given := strings.ToUpper(strings.TrimSpace(text))
	if at, err := time.Parse(time.RFC3339, strings.Replace(given, " ", "T", 1)); err == nil && !at.IsZero() {
		return Range{at, at}, nil
	}
	zoneless := strings.Replace(strings.TrimSuffix(given, " UTC"), "T", " ", 1)
	for layout, precision := range precisions {
		if at, err := time.Parse(layout, zoneless); err == nil && strings.ContainsAny(zoneless, ".,") {
			return Range{at, at}, nil
		} else if err == nil {
			return until(at, at.Add(precision)), nil
		}
	}
	if age := agePattern().FindStringSubmatch(strings.ToLower(given)); age != nil {
		if age[2] == "m" {
			return Range{}, fmt.Errorf("%[1]sm could be minutes or months; write %[1]smin or %[1]smo", age[1])
		}
		count, _ := strconv.Atoi(age[1]) // at most four digits
		at := ago(now.UTC(), age[2], count)
		return Range{at, at}, nil
	}
	return Range{}, fmt.Errorf("%.40q is not a time such as 2026-03-01, \"2026-03-01 14:30\" or 2026-03-01T14:30:00+01:00, "+
		"or an age such as 30min, 12h, 7d, 3mo or 1y", text)
}

// ago steps back, and takes a day that its month lacks, such as 31 February, for that month's last.
func ago(now time.Time, unit string, count int) time.Time {
	at := step(now, unit, -count)
	if byMonths := unit == "y" || unit == "mo"; byMonths && at.Day() != now.Day() {
		return at.AddDate(0, 0, -at.Day())
	}
	return at
}

func step(t time.Time, unit string, count int) time.Time {
	switch unit {
	case "y":
		return t.AddDate(count, 0, 0)
	case "m", "mo":
		return t.AddDate(0, count, 0)
	case "w":
		return t.AddDate(0, 0, 7*count)
	case "d":
		return t.AddDate(0, 0, count)
	}
	return t.Add(time.Duration(count) * map[string]time.Duration{"h": time.Hour, "min": time.Minute, "s": time.Second}[unit])
}
