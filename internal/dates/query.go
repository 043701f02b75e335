package dates

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
)

// A Mention is a time that a query speaks of.
type Mention struct {
	Range
	Phrase string `json:"phrase"`
	// Relative is set for such as "last week", which is about when something was said. A date may be about anything.
	Relative bool `json:"-"`
}

// OneDay reports whether the time is a day or less.
func (m Mention) OneDay() bool { return m.To.Sub(m.From) <= 24*time.Hour }

const (
	month   = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	day     = `(\d{1,2})(?:st|nd|rd|th)?\b`
	year    = `((?:19|20)\d\d)\b`
	amount  = `(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|few)`
	weekday = `(mon|tues|wednes|thurs|fri|satur|sun)day\b`
	isoDate = year + `[-/](\d\d)[-/](\d\d)(?:T[\d:]+Z?)?\b`
	// numericDate has its day and month in either order.
	numericDate = `(\d{1,2})[./-](\d{1,2})[./-]` + year
	unit        = `(d)ays?|(w)eeks?|(m)onths?|(y)ears?|(h)ours?`
)

// A phrase turns the non-empty groups of its pattern into a range, which is zero if they name no time.
type phrase struct {
	pattern  func() *regexp.Regexp
	relative bool
	read     func(groups []string, now time.Time) Range
}

func newPhrase(pattern string, relative bool, read func([]string, time.Time) Range) phrase {
	return phrase{lazy.Regexp(`(?i)\b(?:(since|after|before) )?` + pattern), relative, read}
}

// phrases go from the most exact to the least.
var phrases = []phrase{
	newPhrase(isoDate, false, func(g []string, _ time.Time) Range {
		return oneDay(number(g[0]), time.Month(number(g[1])), number(g[2]))
	}),
	newPhrase(numericDate, false, eitherOrder),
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
	newPhrase(`last `+weekday, true, func(g []string, now time.Time) Range { return latestWeekday(g, step(now, "d", -1)) }),
	newPhrase(`day before yesterday\b`, true, func(_ []string, now time.Time) Range { return period(step(now, "d", -2), "d") }),
	newPhrase(`(?:yesterday|last night)\b`, true, func(_ []string, now time.Time) Range { return period(step(now, "d", -1), "d") }),
	newPhrase(`(?:today|this morning)\b`, true, func(_ []string, now time.Time) Range { return period(now, "d") }),
	newPhrase(`last `+month, false, func(g []string, now time.Time) Range {
		return calendar(nil, g[0], "", period(now, "m").From.Add(-time.Hour))
	}),
	// "On Tuesday" may be a habit, so it is not relative.
	{lazy.Regexp(`(?i)\b(?:(since)|on) ` + weekday), false, latestWeekday},
	{lazy.Regexp(`(?i)\b(?:(since|after|before)|in|during) ` + month), false, func(g []string, now time.Time) Range {
		return calendar(nil, g[0], "", now)
	}},
	{lazy.Regexp(`(?i)\b(?:(since|before)|in|during) ` + year), false, func(g []string, _ time.Time) Range {
		return period(date(number(g[0]), 1, 1), "y")
	}},
}

var (
	// tailOfNumber comes before what only looks like a number of its own, as in "1.22 May" or "twenty-one days ago".
	tailOfNumber = lazy.Regexp(`(?i)(?:\d[.,:/-]|#|ty-)$`)
	// verb is a "may" with no capital, ordinal or year to make it the month.
	verb = lazy.Regexp(`(?:\d|\b(?i:in|last|since|after|before)) may$`)
)

// clues spare most queries the patterns.
var clues = strings.Fields("last past this ago day jan feb mar apr may jun jul aug sep oct nov dec 19 20")

// InQuery returns the most exact time that an English query mentions.
func InQuery(query string, now time.Time) (_ Mention, found bool) {
	if lower := strings.ToLower(query); !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return Mention{}, false
	}
	for _, p := range allPhrases {
		for _, at := range p.pattern().FindAllStringIndex(query, mostMatches) {
			if mention, found := p.mention(query[:at[0]], query[at[0]:at[1]], query[at[1]:], now.UTC()); found {
				return mention, true
			}
		}
	}
	return Mention{}, false
}

const mostMatches = 4

// mention reads text, which matches the pattern, unless what is around it gives it another sense.
func (p phrase) mention(before, text, after string, now time.Time) (_ Mention, found bool) {
	partOfAPeriod := p.relative && strings.Contains(text, "the last") && strings.HasPrefix(after, " of ")
	if partOfAPeriod || tailOfNumber().MatchString(before) || verb().MatchString(text) {
		return Mention{}, false
	}
	match := p.pattern().FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return Mention{}, false
	}
	r := p.rangeOf(match, now)
	return Mention{Range: opened(r, match[1], now), Phrase: text, Relative: p.relative}, !r.From.IsZero()
}

func (p phrase) rangeOf(match []string, now time.Time) Range {
	return p.read(slices.DeleteFunc(match[2:], func(group string) bool { return group == "" }), now)
}

func opened(r Range, word string, now time.Time) Range {
	switch {
	case word == "after" && r.To.Before(now):
		return Range{r.To.Add(time.Microsecond), now}
	case word == "after", word == "since":
		return Range{r.From, now}
	case word == "before":
		return until(time.Unix(0, 0).UTC(), r.From)
	}
	return r
}

// calendar reads a month or a day of it. Without a year it is the last that has begun.
func calendar(years []string, monthName, day string, now time.Time) Range {
	year, month := now.Year(), time.Month(strings.Index("janfebmaraprmayjunjulaugsepoctnovdec", monthName[:3])/3+1)
	if len(years) > 0 {
		year = number(years[0])
	} else if date(year, month, number(day)).After(now) {
		year--
	}
	if day == "" {
		return period(date(year, month, 1), "m")
	}
	return oneDay(year, month, number(day))
}

// oneDay is zero for a day that the calendar lacks.
func oneDay(year int, month time.Month, day int) Range {
	if at := date(year, month, day); at.Month() == month && at.Day() == day {
		return period(at, "d")
	}
	return Range{}
}

// lastPeriod takes in both readings of "last week": the calendar's, and the days up to yesterday.
func lastPeriod(g []string, now time.Time) Range {
	r := period(period(now, g[0]).From.Add(-time.Hour), g[0])
	if g[0] == "w" {
		r = until(r.From, period(now, "d").From)
	}
	return r
}

// eitherOrder reads a day and a month, unless they make two different dates.
func eitherOrder(g []string, _ time.Time) Range {
	month, day := min(number(g[0]), number(g[1])), max(number(g[0]), number(g[1]))
	if day <= 12 && day != month {
		return Range{}
	}
	return oneDay(number(g[2]), time.Month(month), day)
}

// latestWeekday counts today in.
func latestWeekday(g []string, now time.Time) Range {
	at := now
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
