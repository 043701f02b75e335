package fields

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2 2006", "January 2 2006",
		"Mon 2 Jan 2006", "Monday 2 January 2006", "Mon Jan 2 2006", "Monday January 2 2006",
	}
	clockLayouts = []string{"", "T15:04:05", " 15:04:05", "T15:04", " 15:04", "T150405", " 3:04:05 PM", " 3:04 PM"}
	// Other names of zones, such as CST, mean several offsets.
	zoneLayouts = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " Z0700 UTC"}

	unixSeconds = regexp.MustCompile(`^(\d{10})(?:\.(\d{1,9}))?$`)
	unixMillis  = regexp.MustCompile(`^(\d{10})(\d{3})$`)
)

const unreadableTime = "%s is not a time that reads one way only; write it as 2026-01-31 or 2026-01-31T14:05:00Z"

// InYears reports whether t is in the years 1 to 9999, which JSON can hold.
func InYears(t time.Time) bool { return t.UTC().Year() >= 1 && t.UTC().Year() <= 9999 }

// Time takes a time in any spelling that has one meaning, and returns it in UTC and whole microseconds.
func (o *Object) Time(field string) time.Time {
	text := o.Spelling(field)
	if text == "" {
		return time.Time{}
	}
	t, ok := parseTime(text)
	if !ok {
		t, _ = ParseSheetTime(text, "")
		ok = !t.IsZero()
	}
	if t = t.UTC().Truncate(time.Microsecond); !ok {
		o.Fail(field, unreadableTime, Quote(text))
	} else if !InYears(t) {
		o.Fail(field, "%s is outside the years 1 to 9999", Quote(text))
		return time.Time{}
	}
	return t
}

// parseTime takes the spellings that have one meaning. Without a zone a time is in UTC.
func parseTime(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, true
	}
	if t, ok := ParseUnixTime(text); ok {
		return t, true
	}
	text = strings.Join(strings.Fields(strings.ReplaceAll(strings.ToUpper(text), ", ", " ")), " ")
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if t, err := time.Parse(date+clock+zone, text); err == nil {
					return t, true
				} else if clock == "" {
					break
				}
			}
		}
	}
	return time.Time{}, false
}

// ParseUnixTime reads ten digits as seconds since 1970, with or without a fraction, and thirteen as milliseconds.
func ParseUnixTime(text string) (time.Time, bool) {
	for _, pattern := range []*regexp.Regexp{unixSeconds, unixMillis} {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64) // both are short runs of digits
			nanos, _ := strconv.ParseInt((parts[2] + "000000000")[:9], 10, 64)
			return time.Unix(seconds, nanos), true
		}
	}
	return time.Time{}, false
}

// TimeOrZero returns the time in UTC and whole microseconds, or zero for a text that is no time.
func TimeOrZero(text string) time.Time {
	if t, ok := parseTime(text); ok && InYears(t) {
		return t.UTC().Truncate(time.Microsecond)
	}
	return time.Time{}
}
