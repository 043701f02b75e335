package cli

import (
	"testing"
	"time"
)

func TestSweepKeepsAReplacedGenerationForItsWindow(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "The old fact")
		m.ok("import", importFile(t, `{"content":"The new fact"}`), "--strategy", "replace")
		contains(t, m.ok("sweep", "--older-than", "0"), "0 replaced generations")
		contains(t, m.ok("sweep", "--undo-window", "1d"), "0 replaced generations")
		contains(t, m.ok("sweep", "--undo-window", "0"), "1 replaced generation")
		m.fails(exitFailure, "conflict", "no replace to undo", "import", "--undo")
		contains(t, m.ok("list"), "The new fact")
		m.fails(exitUsage, "bad_request", "is not an age", "sweep", "--older-than", "soon")
	})
}

func TestSweepAges(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "7d": 168 * time.Hour, "1.5d": 36 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		var got age
		if err := got.UnmarshalText([]byte(text)); err != nil || time.Duration(got) != want {
			t.Errorf("%q is %v (%v), want %v", text, time.Duration(got), err, want)
		}
	}
	for _, text := range []string{"", "7", "d", ".d", "-1h", "1d-1h", "1w", "1..d", "999999d"} {
		if new(age).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
