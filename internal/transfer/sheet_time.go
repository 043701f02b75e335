package transfer

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// The values of Options.DateOrder.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
)

var numericDate = regexp.MustCompile(`^(\d\d?)([/.-]) ?(\d\d?)[/.-] ?(\d{4}|\d\d)([ ,T].*)?$`)

// parseSheetTime also takes the dates that spreadsheets write with the year last.
func parseSheetTime(text, order string) (time.Time, error) {
	var readings []time.Time
	for _, spelling := range yearFirst(strings.Join(strings.Fields(text), " "), order) {
		if t := storedTime(spelling); !t.IsZero() && !slices.ContainsFunc(readings, t.Equal) {
			readings = append(readings, t)
		}
	}
	switch {
	case len(readings) == 1:
		return readings[0], nil
	case len(readings) > 1:
		return time.Time{}, memory.Invalid("created_at", "%s could be %s or %s; write it as one of those, or say which with --date-order dmy or mdy",
			quote(text), readings[0].Format(time.DateOnly), readings[1].Format(time.DateOnly))
	case order != "" && numericDate.MatchString(text):
		return time.Time{}, memory.Invalid("created_at", "%s is no date in the order %s", quote(text), order)
	}
	return time.Time{}, memory.Invalid("created_at", unreadableTime, quote(text))
}

// yearFirst returns the ways to read a date. With points between its numbers, the day comes first everywhere.
func yearFirst(text, order string) []string {
	parts := numericDate.FindStringSubmatch(text)
	if parts == nil {
		return []string{text}
	}
	first, separator, second, last, clock := parts[1], parts[2], parts[3], parts[4], parts[5]
	spell := func(year, month, day string) string {
		if short, err := time.Parse("06", year); err == nil {
			year = short.Format("2006")
		}
		return year + "-" + month + "-" + day + clock
	}
	switch dayFirst, monthFirst := spell(last, second, first), spell(last, first, second); {
	case order == MonthFirst:
		return []string{monthFirst}
	case order == DayFirst, separator == ".":
		return []string{dayFirst}
	default:
		return []string{dayFirst, monthFirst, spell(first, second, last)}
	}
}
