package main

import (
	"strings"
	"testing"
	"time"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	var twenty timings
	for ms := 20; ms > 0; ms-- {
		twenty = append(twenty, time.Duration(ms)*time.Millisecond)
	}
	if got, want := twenty.String(), "median 10.00 ms, p95 19.00 ms"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecallIsTheShareOfEvidenceFound(t *testing.T) {
	if got := shareFound([]string{"a", "b", "c", "d"}, map[string]bool{"b": true, "x": true}); got != 0.25 {
		t.Errorf("got %v, want 0.25", got)
	}
}

func TestMissingDataNamesTheFix(t *testing.T) {
	for _, data := range []string{"", t.TempDir()} {
		if err := locomo(&lab{data: data}); err == nil || !strings.Contains(err.Error(), "MEMWEIR_BENCH_DATA") {
			t.Errorf("with data in %q: %v", data, err)
		}
	}
}
