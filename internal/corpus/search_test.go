package corpus

import (
	"slices"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

func hitIDs(hits []Hit) (ids []int64) {
	for _, hit := range hits {
		ids = append(ids, hit.Memory.ID)
	}
	return ids
}

func TestBothLegsFilterBeforeTheirCut(t *testing.T) {
	var records memory.Records
	near, far := seededVector(1, 8), seededVector(2, 8)
	for id := int64(1); id <= 4*candidatesPerLeg; id++ {
		text, vector := "fox", near
		if id <= 3 {
			text, vector = "a fox among many other words", far
		}
		records.Add(fact(id, text))
		records.Add(vectorOf(id, vector))
	}
	s := emptySnapshot().With(records)
	for leg, q := range map[string]Query{"keyword": {Text: "fox"}, "vector": {Text: "unicorn", Vector: near}} {
		q.Limit, q.Accept = 3, func(m *memory.Memory) bool { return m.ID <= 3 }
		if got := hitIDs(s.Search(q)); !slices.Equal(got, []int64{3, 2, 1}) {
			t.Errorf("by %s: got %v", leg, got)
		}
	}
}

func TestTiesGoToTheLaterTimeThenTheHigherID(t *testing.T) {
	var records memory.Records
	for id := range int64(3) {
		records.Add(fact(id+1, "red fox"))
	}
	records.Memories[0].CreatedAt = epoch.Add(time.Hour)
	got := hitIDs(emptySnapshot().With(records).Search(Query{Text: "fox", Limit: 5, Accept: acceptAll}))
	if !slices.Equal(got, []int64{1, 3, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestOneStrayWordDoesNotOutrankTheSameMeaning(t *testing.T) {
	meaning := seededVector(1, 64)
	var records memory.Records
	for _, r := range []memory.Records{fact(1, "nightly dump"), vectorOf(1, meaning), fact(2, "go home"), vectorOf(2, seededVector(2, 64))} {
		records.Add(r)
	}
	hits := emptySnapshot().With(records).Search(Query{Text: "backups go", Vector: meaning, Limit: 5, Accept: acceptAll})
	if !slices.Equal(hitIDs(hits), []int64{1, 2}) || hits[0].Score > 1 || hits[1].Score < 0 {
		t.Errorf("got %+v", hits)
	}
}

func TestATurnIsFavouredWhenTheQueryNamesItsSpeaker(t *testing.T) {
	var records memory.Records
	for i, text := range []string{"Ana: tea suits Ben", "Ben: tea suits Ana"} {
		records.Add(fact(int64(i+1), text))
		records.Add(vectorOf(int64(i+1), seededVector(1, 64)))
		records.Memories[i].Metadata = memory.StoredMetadata(`{"thread":"chat"}`)
	}
	for text, want := range map[string][]int64{"what is ana's tea": {1, 2}, "tea": {2, 1}} {
		hits := emptySnapshot().With(records).Search(Query{Text: text, Vector: seededVector(2, 64), Limit: 2, Accept: acceptAll})
		if got := hitIDs(hits); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
