package dates

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Mention is a time that a query speaks of.
type Mention struct {
	Range
	Phrase string `json:"phrase"`
	// Relative is set for such as "last week", which is about when something was said. A date may be about anything.
	Relative bool `json:"-"`
}

const (
	month  = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`
	day    = `(\d{1,2})(?:st|nd|rd|th)?\b`
	year   = `((?:19|20)\d\d)\b`
	amount = `(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|few)`
	unit   = `(d)ays?|(w)eeks?|(m)onths?|(y)ears?|(h)ours?`
)

// A phrase turns the non-empty groups of its pattern into a range.
type phrase struct {
	pattern  *regexp.Regexp
	relative bool
	read     func(groups []string, now time.Time) Range
}

func newPhrase(pattern string, relative bool, read func([]string, time.Time) Range) phrase {
	return phrase{regexp.MustCompile(`(?i)\b(?:(since|after|before) )?` + pattern), relative, read}
}

// phrases go from the most exact to the least.
var phrases = []phrase{
	newPhrase(`(\d{4})-(\d\d)-(\d\d)\b`, false, func(g []string, _ time.Time) Range {
		return period(date(number(g[0]), time.Month(number(g[1])), number(g[2])), "d")
	}),
	newPhrase(day+`(?: of)? `+month+`(?:,? ?`+year+`)?`, false, func(g []string, now time.Time) Range { return calendar(g[2:], g[1], g[0], now) }),
	newPhrase(month+` `+day+`(?:,? ?`+year+`)?`, false, func(g []string, now time.Time) Range { return calendar(g[2:], g[0], g[1], now) }),
	newPhrase(month+`(?: of)?,? `+year, false, func(g []string, now time.Time) Range { return calendar(g[1:], g[0], "", now) }),
	newPhrase(`(?:last|past) `+amount+` (?:`+unit+`)\b`, true, func(g []string, now time.Time) Range { return Range{step(now, g[1], -number(g[0])), now} }),
	newPhrase(amount+` (?:`+unit+`) ago\b`, true, func(g []string, now time.Time) Range {
		return Range{step(now, g[1], -number(g[0])-1), step(now, g[1], 1-number(g[0]))}
	}),
	newPhrase(`(?:the last|past) (?:`+unit+`)\b`, true, func(g []string, now time.Time) Range { return Range{step(now, g[0], -1), now} }),
	newPhrase(`last (?:(w)eek|(m)onth|(y)ear)\b`, true, lastPeriod),
	newPhrase(`this (?:(w)eek|(m)onth|(y)ear)\b`, true, func(g []string, now time.Time) Range { return period(now, g[0]) }),
	newPhrase(`last (mon|tues|wednes|thurs|fri|satur|sun)day\b`, true, lastWeekday),
	newPhrase(`(?:yesterday|last night)\b`, true, func(_ []string, now time.Time) Range { return period(step(now, "d", -1), "d") }),
	newPhrase(`(?:today|this morning)\b`, true, func(_ []string, now time.Time) Range { return period(now, "d") }),
	newPhrase(`(?:in|during|last) `+month, false, func(g []string, now time.Time) Range { return calendar(nil, g[0], "", now) }),
	newPhrase(`(?:in|during) `+year, false, func(g []string, _ time.Time) Range { return period(date(number(g[0]), 1, 1), "y") }),
}

// clues spare most queries the patterns.
var clues = strings.Fields("last past this ago yesterday today jan feb mar apr may jun jul aug sep oct nov dec 19 20")

// InQuery returns the most exact time that an English query mentions.
func InQuery(query string, now time.Time) (_ Mention, found bool) {
	if lower := strings.ToLower(query); !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return Mention{}, false
	}
	for _, p := range phrases {
		match := p.pattern.FindStringSubmatch(query)
		if match == nil {
			continue
		}
		var groups []string
		for _, group := range match[2:] {
			if group != "" {
				groups = append(groups, strings.ToLower(group))
			}
		}
		return Mention{Range: opened(p.read(groups, now.UTC()), strings.ToLower(match[1]), now), Phrase: match[0], Relative: p.relative}, true
	}
	return Mention{}, false
}

func opened(r Range, word string, now time.Time) Range {
	switch word {
	case "since", "after":
		return Range{r.From, now.UTC()}
	case "before":
		return Range{time.Unix(0, 0).UTC(), r.From}
	}
	return r
}

// calendar reads a month or a day of it. Without a year it is the last that has begun.
func calendar(year []string, monthName, day string, now time.Time) Range {
	at := date(now.Year(), time.Month(strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", monthName)/3+1), max(1, number(day)))
	if len(year) > 0 {
		at = date(number(year[0]), at.Month(), at.Day())
	} else if at.After(now) {
		at = at.AddDate(-1, 0, 0)
	}
	if day == "" {
		return period(at, "m")
	}
	return period(at, "d")
}

// lastPeriod takes in both readings of "last week": the calendar's, and the days up to yesterday.
func lastPeriod(g []string, now time.Time) Range {
	r := period(period(now, g[0]).From.Add(-time.Hour), g[0])
	if g[0] == "w" {
		r = until(r.From, period(now, "d").From)
	}
	return r
}

func lastWeekday(g []string, now time.Time) Range {
	at := step(now, "d", -1)
	for !strings.EqualFold(at.Weekday().String(), g[0]+"day") && now.Sub(at) < 8*24*time.Hour {
		at = step(at, "d", -1)
	}
	return period(at, "d")
}

// period returns the day, week (from Monday), month or year that t is in.
func period(t time.Time, unit string) Range {
	first := date(t.Year(), t.Month(), t.Day())
	switch unit {
	case "w":
		first = first.AddDate(0, 0, -(int(t.Weekday())+6)%7)
	case "m":
		first = date(t.Year(), t.Month(), 1)
	case "y":
		first = date(t.Year(), 1, 1)
	}
	return until(first, step(first, unit, 1))
}

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func number(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	if word == "few" {
		return 4
	}
	return max(1, 1+slices.Index(strings.Fields("one two three four five six seven eight nine ten"), word))
}
