package dates

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	leadingCalendarUnit = lazy.Regexp(`^(\d[\d.]*)(d|mo)(\d.*)?$`)
	hoursIn             = map[string]int64{"d": 24, "mo": 30 * 24}
)

// Duration reads a length of time: what time.ParseDuration does, in which m is minutes, and min, d and mo.
// A month is 30 days.
func Duration(text string) (time.Duration, error) {
	invalid := fmt.Errorf("%.40q is not an age such as 90s, 10min, 12h, 7d or 3mo", text)
	text = strings.ReplaceAll(text, "min", "m")
	parts := leadingCalendarUnit().FindStringSubmatch(text)
	if parts == nil {
		parts = []string{text, "0", "d", text}
	} else if parts[3] == "" {
		parts[3] = "0"
	}
	asHours, err := time.ParseDuration(parts[1] + "h")
	if err != nil {
		return 0, invalid
	}
	rest, err := time.ParseDuration(parts[3])
	hoursInUnit := hoursIn[parts[2]]
	if err != nil || rest < 0 || int64(asHours) > int64(math.MaxInt64-rest)/hoursInUnit {
		return 0, invalid
	}
	return time.Duration(int64(asHours)*hoursInUnit) + rest, nil
}
