package terminal

import (
	"strings"
	"testing"
	"time"
)

func TestProgressInALogIsOccasional(t *testing.T) {
	for interval, want := range map[time.Duration]string{time.Hour: "Work: 2 of 2\n", 0: "Work: 1 of 2\nWork: 2 of 2\n"} {
		var log strings.Builder
		progress := progressLines(&log, "Work", interval)
		progress(0, 0)
		progress(1, 2)
		progress(2, 2)
		if log.String() != want {
			t.Errorf("every %v: got %q, want %q", interval, &log, want)
		}
	}
}
