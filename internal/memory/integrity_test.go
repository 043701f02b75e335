package memory

import (
	"slices"
	"strings"
	"testing"
)

func TestProblemsNamesEachKindOfDamage(t *testing.T) {
	supersededBy := func(id, successor int64) *Memory {
		return &Memory{ID: id, Retirements: Retirements{{State: Superseded, Successor: successor}}}
	}
	supersedes := func(from, to int64) Link { return Link{From: from, To: to, Type: LinkSupersedes} }
	for want, records := range map[string]Records{
		"":               {Memories: []*Memory{supersededBy(1, 2), {ID: 2}}, Links: []Link{supersedes(2, 1)}},
		"does not exist": {Memories: []*Memory{{ID: 1}}, Links: []Link{{From: 1, To: 9, Type: LinkRelatedTo}}},
		"says otherwise": {Memories: []*Memory{{ID: 1}, {ID: 2}}, Links: []Link{supersedes(2, 1)}},
		"without a link": {Memories: []*Memory{supersededBy(1, 2), {ID: 2}}},
		"cycle":          {Memories: []*Memory{supersededBy(1, 2), supersededBy(2, 1)}, Links: []Link{supersedes(2, 1), supersedes(1, 2)}},
	} {
		if got := strings.Join(records.Problems(), "; "); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCyclesFindsTheHighestOfEach(t *testing.T) {
	successors := map[int64]int64{1: 2, 2: 3, 3: 2, 4: 4, 5: 6, 6: 0, 7: 8}
	if got := Cycles(successors); !slices.Equal(got, []int64{3, 4}) {
		t.Errorf("got %v", got)
	}
}
