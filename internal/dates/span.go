package dates

import (
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
)

// spanEnd is one end of a span, as one group. It may leave its month or year to the other end.
var spanEnd = `(?:the )?(` + withoutGroups(strings.Join([]string{
	isoDate, numericDate, `(?:` + day + `(?: of)? ` + month + `|` + month + `(?: ` + day + `)?|` + day + `)(?:,? ` + year + `)?`, year, `yesterday\b|today\b`,
}, "|")) + `)`

// allPhrases has the spans first, since each holds a shorter phrase.
var allPhrases = slices.Concat([]phrase{
	newPhrase(`between `+spanEnd+` and `+spanEnd, false, span),
	newPhrase(`from `+spanEnd+`(?: (?:to|until|till|through|-) | ?– ?)`+spanEnd, false, span),
	newPhrase(`(`+withoutGroups(day)+`)[-–](`+withoutGroups(day+` `+month+`(?:,? `+year+`)?`)+`)`, false, span),
	newPhrase(`(`+withoutGroups(month+` `+day)+`)[-–](`+withoutGroups(day+`(?:,? `+year+`)?`)+`)`, false, span),
}, phrases)

var (
	hasMonth = lazy.Regexp(month)
	hasYear  = lazy.Regexp(year)
	onlyDay  = lazy.Regexp(`^` + day + `(?:,? ` + year + `)?$`)
)

func withoutGroups(pattern string) string {
	return strings.NewReplacer("(?", "(?", "(", "(?:").Replace(pattern)
}

// span reads two ends. One without a month has the other's, and one without a year is the nearest to the other.
func span(ends []string, now time.Time) Range {
	first, last := withMonthOf(ends[1], ends[0]), withMonthOf(ends[0], ends[1])
	lacksYear := func(end string) bool { return hasMonth().MatchString(end) && !hasYear().MatchString(end) }
	from, to := readEnd(first, now), readEnd(last, now)
	if lacksYear(last) {
		to = readEnd(last, step(from.From, "y", 1).Add(-time.Hour))
	} else if lacksYear(first) {
		from = readEnd(first, to.To)
	}
	futureYears := hasYear().FindString(first) == first && from.From.After(now) // as likely two plain numbers
	backwardDays := (first != ends[0] || last != ends[1]) && from.From.Format("2006-01") != to.From.Format("2006-01")
	if from.From.IsZero() || to.To.Before(from.From) || futureYears || backwardDays {
		return Range{}
	}
	return Range{from.From, to.To}
}

func withMonthOf(other, end string) string {
	if name := hasMonth().FindString(other); name != "" && onlyDay().MatchString(end) {
		return name + " " + end
	}
	return end
}

// readEnd is zero for an end that names no time. The "in" lets a month or year stand alone.
func readEnd(end string, now time.Time) Range {
	for _, p := range phrases {
		if match := p.pattern().FindStringSubmatch("in " + end); match != nil {
			return p.rangeOf(match, now)
		}
	}
	return Range{}
}
