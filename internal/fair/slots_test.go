package fair_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/memweir/memweir/internal/fair"
)

// served has the callers ask in that order, and returns the order in which they got a slot.
func served(t *testing.T, size int, callers string) string {
	slots, started, finish := fair.NewSlots(func() int { return size }), make(chan rune, len(callers)), make(chan struct{})
	for _, name := range callers {
		go func() {
			_ = slots.Do(fair.WithCaller(t.Context(), string(name)), func() { started <- name; <-finish })
		}()
		synctest.Wait()
	}
	if len(started) != size {
		t.Errorf("%d run at once in %d slots", len(started), size)
	}
	var order strings.Builder
	for range callers {
		order.WriteRune(<-started)
		finish <- struct{}{}
		synctest.Wait()
	}
	if n := slots.Callers(); n != 0 {
		t.Errorf("%d callers are remembered after they have left", n)
	}
	return order.String()
}

func TestCallersTakeTurns(t *testing.T) {
	for _, c := range []struct {
		size        int
		asked, want string
	}{
		{1, "aaaab", "abaaa"},
		{1, "aaabbbc", "abcabab"},
		{2, "aaaaab", "aabaaa"},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := served(t, c.size, c.asked); got != c.want {
				t.Errorf("%d slots served %s as %s, want %s", c.size, c.asked, got, c.want)
			}
		})
	}
}

func TestCallerThatGivesUpKeepsNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := fair.NewSlots(func() int { return 1 })
		_ = slots.Do(t.Context(), func() {
			ctx, cancel := context.WithTimeout(fair.WithCaller(t.Context(), "late"), 1)
			defer cancel()
			if err := slots.Do(ctx, func() { t.Error("it ran without a slot") }); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("error %v", err)
			}
		})
		if n := slots.Callers(); n != 0 {
			t.Errorf("%d callers are left", n)
		}
	})
}
