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

func TestTheTextAskedForComesFirst(t *testing.T) {
	const text = "Ana pays Ben"
	meaning := seededVector(1, 64)
	var records memory.Records
	for _, r := range []memory.Records{fact(1, text), vectorOf(1, seededVector(2, 64))} {
		records.Add(r)
	}
	for id := int64(2); id <= 3*candidatesPerLeg; id++ { // these win both legs
		records.Add(fact(id, "Ben pays Ana"))
		records.Add(vectorOf(id, meaning))
	}
	s := emptySnapshot().With(records)
	for _, relevance := range []func([]string) []float64{nil, func(texts []string) []float64 { return make([]float64, len(texts)) }} {
		hits := s.Search(Query{Text: " ana pays Ben.", Vector: meaning, Limit: 2, Relevance: relevance, Accept: acceptAll})
		if hits[0].Memory.ID != 1 || hits[0].Score < hits[1].Score {
			t.Errorf("got %+v", hits)
		}
	}
	if hits := s.Search(Query{Text: text, Limit: 1, Accept: func(m *memory.Memory) bool { return m.ID != 1 }}); hits[0].Memory.ID == 1 {
		t.Error("the exact text got past the filter")
	}
}

func TestAFullHashFindsItsAbbreviation(t *testing.T) {
	for _, hash := range []string{"9fceb02d0ae598e95dc970b74767f19372d61af8", "4815162d0ae598e95dc970b74767f19372d61af8"} {
		// To a model, one long hash is much like another.
		query, other := seededVector(1, 64), seededVector(2, 64)
		alike := make([]int16, len(query))
		for i := range alike {
			alike[i] = query[i]/2 + other[i]/2
		}
		var records memory.Records
		for _, r := range []memory.Records{
			fact(1, "Fixed in "+hash[:7]), vectorOf(1, other), fact(2, "Broken by e83c5163316f89bfbde7d9ab23ca2e25604af290"), vectorOf(2, alike),
		} {
			records.Add(r)
		}
		if hits := emptySnapshot().With(records).Search(Query{Text: hash, Vector: query, Limit: 2, Accept: acceptAll}); hits[0].Memory.ID != 1 {
			t.Errorf("%s: got %+v", hash, hits)
		}
	}
}
