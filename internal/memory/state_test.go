package memory

import (
	"testing"
	"time"
)

func TestStateFollowsRetirements(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	m := Memory{CreatedAt: day(2), Retirements: Retirements{
		{State: Deleted, At: day(4), UndoneAt: day(6)},
		{State: Superseded, At: day(8), Successor: 9},
	}}
	if m.State() != Superseded || m.Successor() != 9 || m.With(Retirement{State: Deleted}).State() != Deleted {
		t.Errorf("state %s, successor %d", m.State(), m.Successor())
	}
	for n, live := range map[int]bool{1: false, 2: true, 4: false, 6: true, 8: false} {
		if m.LiveAt(day(n)) != live {
			t.Errorf("on day %d, live should be %v", n, live)
		}
	}
}
