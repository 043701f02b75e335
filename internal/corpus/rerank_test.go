package corpus

import (
	"fmt"
	"slices"
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

// favouring is a reranker that likes one text.
func favouring(text string, read *int) func([]string) []float64 {
	return func(texts []string) []float64 {
		*read = len(texts)
		logits := slices.Repeat([]float64{-10}, len(texts))
		if i := slices.Index(texts, text); i >= 0 {
			logits[i] = 10
		}
		return logits
	}
}

func foxes(count int64) (records memory.Records) {
	for id := int64(1); id <= count; id++ {
		records.Add(fact(id, fmt.Sprint("fox ", id)))
	}
	return records
}

func TestARerankerReadsPastTheLimitAndLosesNoHit(t *testing.T) {
	s, read := emptySnapshot().With(foxes(rerankDepth+5)), 0
	q := Query{Text: "fox", Limit: 1, Accept: acceptAll, Relevance: favouring("fox 10", &read)}
	if got := hitIDs(s.Search(q)); !slices.Equal(got, []int64{10}) || read != rerankDepth {
		t.Errorf("got %v after reading %d", got, read)
	}
	q.Limit = 100
	if got := hitIDs(s.Search(q)); len(got) != rerankDepth+5 || !slices.Equal(got[rerankDepth:], []int64{5, 4, 3, 2, 1}) {
		t.Errorf("the unread hits are not last: %v", got)
	}
}

func TestTheNewerOfAConflictStaysFirstAfterReranking(t *testing.T) {
	records := foxes(3)
	records.Links = []memory.Link{{From: 2, To: 1, Type: memory.LinkContradicts}}
	q := Query{Text: "fox", Limit: 3, Accept: acceptAll, Relevance: favouring("fox 1", new(int))}
	if got := hitIDs(emptySnapshot().With(records).Search(q)); !slices.Equal(got, []int64{2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}
