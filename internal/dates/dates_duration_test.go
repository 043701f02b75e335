package dates_test

import (
	"testing"
	"time"

	"github.com/memweir/memweir/internal/dates"
)

func TestDuration(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"3m": 3 * time.Minute, "3min": 3 * time.Minute, "3mo": 90 * day, "1d12h": 36 * time.Hour, "1.5d": 36 * time.Hour,
		"1h30min": 90 * time.Minute, "500ms": 500 * time.Millisecond, "0": 0,
	} {
		if got, err := dates.Duration(text); got != want || err != nil {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "3", "-1h", "d", "9999mo", "1w", "3mon", "1d-2h"} {
		if got, err := dates.Duration(text); err == nil {
			t.Errorf("%q is taken as %v", text, got)
		}
	}
}

func FuzzDuration(f *testing.F) {
	f.Add("3558mo4000h")
	f.Add("3min")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := dates.Duration(text)
		if plain, plainErr := time.ParseDuration(text); got < 0 || plainErr == nil && plain >= 0 && (err != nil || got != plain) {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	})
}
