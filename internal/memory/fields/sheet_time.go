package fields

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The orders of a date that has its year last.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
)

var numericDate = regexp.MustCompile(`^(\d\d?)([/.-]) ?(\d\d?)[/.-] ?(\d{4}|\d\d)([ ,T].*)?$`)

// ParseSheetTime reads a spreadsheet's created_at, which may have the year last. Without an order, it must read one way only.
func ParseSheetTime(text, order string) (time.Time, error) {
	var readings []time.Time
	for _, spelling := range yearFirst(strings.Join(strings.Fields(text), " "), order) {
		if t := TimeOrZero(spelling); !t.IsZero() && !slices.ContainsFunc(readings, t.Equal) {
			readings = append(readings, t)
		}
	}
	switch {
	case len(readings) == 1:
		return readings[0], nil
	case len(readings) > 1:
		return time.Time{}, fmt.Errorf("created_at: %s could be %s or %s; write it as one of those, or say which with --date-order dmy or mdy (date_order over HTTP)",
			Quote(text), readings[0].Format(time.DateOnly), readings[1].Format(time.DateOnly))
	case order != "" && numericDate.MatchString(text):
		return time.Time{}, fmt.Errorf("created_at: %s is no date in the order %s", Quote(text), order)
	}
	return time.Time{}, fmt.Errorf("created_at: "+unreadableTime, Quote(text))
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
