package keyword

import (
	"slices"
	"testing"
)

func TestWhichWordsAreSpecific(t *testing.T) {
	for text, want := range map[string][]bool{
		"Ask (Priya) first":            {false, true, false},
		"Stop. Restart\n- Wait":        {false, false, false},
		"Where Do Nightly Backups Run": {false, false, false},
		"port 8025, please.":           {false, true, false},
		"`--force` pushes":             {true, false},
		"see isReady":                  {false, true, true},
	} {
		if got := ParseQuery(text).Specific(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	got := ParseQuery("priya limits zephyr pool").NamedIn("Limits are set by Priya in PoolService", []string{"zephyr"})
	if !slices.Equal(got, []bool{true, false, true, false}) {
		t.Errorf("in a document: got %v", got)
	}
}
