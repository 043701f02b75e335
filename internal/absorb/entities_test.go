package absorb_test

import (
	"slices"
	"testing"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/judge"
)

func TestTheJudgeGetsOneMoreCandidateThatSharesARareEntity(t *testing.T) {
	w := newWorld(t)
	for i, text := range []string{"It is late", "It is due", "It is slow", "It is big", "It is new", "PAY-1 is open", "PAY-1 is mine", "PAY-2 is open"} {
		call := at(say("", text), []float64{1, 2, 3, 4, 5, 30, 40, 70}[i])
		records, _, err := absorb.Plan(w.snapshot, call)
		if err != nil {
			t.Fatal(err)
		}
		w.snapshot = w.snapshot.With(records)
	}
	for text, want := range map[string][]string{"We closed PAY-1": {"PAY-1 is open"}, "We closed PAY-2": nil} { // the second is under the floor
		var asked []string
		call := at(say("", text), 0)
		call.Judge = func(pair judge.Pair) judge.Answer {
			asked = append(asked, pair.Old)
			return judge.Answer{}
		}
		if _, _, err := absorb.Plan(w.snapshot, call); err != nil {
			t.Fatal(err)
		}
		if len(asked) < 5 || !slices.Equal(asked[5:], want) {
			t.Errorf("for %q the judge saw %q", text, asked)
		}
	}
}
