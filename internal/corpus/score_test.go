package corpus

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

const axes = 128

// asked is the query's vector in these tests.
var asked = at(1, 1)

// at returns a vector with that cosine to asked, and whose remainder lies along an axis other than 0.
func at(cosine float64, axis int) []int16 {
	v := make([]float32, axes)
	v[0], v[axis] = float32(cosine), float32(math.Sqrt(1-cosine*cosine))
	return vec.Quantize(v)
}

type note struct {
	text   string
	cosine float64
}

func recordsOf(notes ...note) (records memory.Records) {
	for i, n := range notes {
		records.Add(fact(int64(i+1), n.text))
		records.Add(vectorOf(int64(i+1), at(n.cosine, i+1)))
	}
	return records
}

func ask(records memory.Records, text string) []Hit {
	return emptySnapshot().With(records).Search(Query{Text: text, Vector: asked, Limit: 100, Accept: acceptAll})
}

func relevantIDs(hits []Hit) []int64 {
	return hitIDs(slices.DeleteFunc(slices.Clone(hits), func(hit Hit) bool { return !hit.Relevant }))
}

func TestWordsCountByWhatTheyShow(t *testing.T) {
	for _, c := range []struct {
		query, text string
		first       int64
	}{
		{"when is the system busiest", "the system prints labels", 1},
		{"when is Kyverno busiest", "kyverno prints labels", 2},
		{"when is kyverno busiest", "labels are from Kyverno", 2},
		{"when is max_jobs busiest", "max_jobs prints labels", 2},
		{"when is 8025 busiest", "8025 prints labels", 2},
		{"busiest system", "the system is busiest printing", 2},
	} {
		if hits := ask(recordsOf(note{"peak traffic is on Saturdays", 0.4}, note{c.text, 0.25}), c.query); hits[0].Memory.ID != c.first {
			t.Errorf("%q beside %q: got %v", c.query, c.text, hitIDs(hits))
		}
	}
	tagged := recordsOf(note{"peak traffic is on Saturdays", 0.4}, note{"prints labels", 0.25})
	tagged.Memories[1].Tags = []string{"zephyr"}
	if hits := ask(tagged, "when is zephyr busiest"); hits[0].Memory.ID != 2 {
		t.Errorf("by a tag: got %v", hitIDs(hits))
	}
}

func TestWhatAllTheNearestShareCountsForLessUnlessTheWeightIsSet(t *testing.T) {
	var records memory.Records
	for id := int64(1); id <= 12; id++ {
		vector := at(0.5, 1)
		if id == 1 {
			vector = at(0.45, 2)
		}
		records.Add(fact(id, "fox"))
		records.Add(vectorOf(id, vector))
	}
	hits := emptySnapshot().With(records).Search(Query{Text: "owl", Vector: asked, VectorWeight: new(1.0), Limit: 12, Accept: acceptAll})
	if usual := ask(records, "owl"); usual[0].Memory.ID != 1 || hits[11].Memory.ID != 1 || hits[0].Score != (*hits[0].Cosine+1)/2 {
		t.Errorf("got %v, and by the cosine alone %v", hitIDs(usual), hitIDs(hits))
	}
}

func TestWhichHitsAreRelevant(t *testing.T) {
	several := func(cosine float64) []note { return slices.Repeat([]note{{"fox", cosine}}, 9) }
	for name, c := range map[string]struct {
		query string
		notes []note
		want  int
	}{
		"all are far":                 {"owl", []note{{"fox", 0.3}, {"hen", 0.28}}, 0},
		"nearly as near as the best":  {"owl", []note{{"fox", 0.36}, {"hen", 0.28}, {"cow", 0.1}}, 2},
		"far behind the best":         {"owl", []note{{"fox", 0.8}, {"hen", 0.4}}, 1},
		"many are doubtful":           {"owl", several(0.4), doubtfulHits},
		"many are clear":              {"owl", several(0.5), 9},
		"many have all of the words":  {"the fox", several(0), 9},
		"one plain word of several":   {"recipe for fox bread", []note{{"fox", 0.1}, {"hen", 0.1}}, 0},
		"an identifier among several": {"who set max_jobs", []note{{"max_jobs is 4", 0.1}, {"hen", 0.1}}, 1},
	} {
		if got := relevantIDs(ask(recordsOf(c.notes...), c.query)); len(got) != c.want {
			t.Errorf("%s: got %v, want %d", name, got, c.want)
		}
	}
}

func TestRelevantByKeywordAloneAndByTime(t *testing.T) {
	s := emptySnapshot().With(recordsOf(note{text: "the spare key is in the locker"}, note{text: "the spare room is cold and damp"}))
	for text, want := range map[string][]int64{"where is the spare key kept": {1}, "spare tyre pressure for a trailer": nil} {
		if got := hitIDs(s.Search(Query{Text: text, Limit: 5, OnlyRelevant: true, Accept: acceptAll})); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	q := Query{Text: "yesterday", Vector: asked, Limit: 5, During: &dates.Range{From: epoch.Add(-time.Hour), To: epoch.Add(time.Hour)}, Accept: acceptAll}
	for recap, want := range map[bool]int{false: 0, true: 2} {
		if q.Recap = recap; len(relevantIDs(s.Search(q))) != want {
			t.Errorf("with recap %t, %d hits are to be relevant", recap, want)
		}
	}
}

func TestAnUnknownModelWithHighCosinesIsNoticed(t *testing.T) {
	var records memory.Records
	for i := range 12 {
		v := make([]float32, axes)
		v[0], v[1], v[i+2] = 0.75, 0.5, 0.43 // 0.81 to one another
		records.Add(fact(int64(i+1), "fox"))
		records.Add(vectorOf(int64(i+1), vec.Quantize(v)))
	}
	if got := relevantIDs(ask(records, "owl")); got != nil {
		t.Errorf("got %v", got)
	}
	records.Vectors[0].Embedding[0] = at(0.92, 1)
	if got := relevantIDs(ask(records, "owl")); !slices.Equal(got, []int64{1}) {
		t.Errorf("got %v", got)
	}
}

func TestAReplyGainsByTheQuestionBeforeIt(t *testing.T) {
	for end, want := range map[string]int64{"?": 3, ".": 2} {
		records := recordsOf(note{"Ben: hello there", 0}, note{"Ana: which tea do you drink" + end, 0.3}, note{"Ben: oolong, without any milk", 0.3})
		for _, m := range records.Memories {
			m.Metadata = memory.StoredMetadata(`{"thread":"chat"}`)
		}
		if hits := ask(records, "tea drink"); hits[0].Memory.ID != want {
			t.Errorf("after %q: got %v", end, hitIDs(hits))
		}
	}
}

func TestATranscriptWithoutThreadsGoesBySpeakerAndDay(t *testing.T) {
	notes := []note{{"Ana: we sailed", 0.6}, {"Ana: fine so far", 0.2}, {"Ben: Ana was ok", 0.2}}
	for i := range leastTranscript {
		notes = append(notes, note{[]string{"Ana: fine so far", "Ben: Ana was ok"}[i%2], 0.2})
	}
	records := recordsOf(notes...)
	for _, m := range records.Memories[3:] {
		m.CreatedAt = epoch.AddDate(0, 0, 7)
	}
	if got := hitIDs(ask(records, "where did Ana sail"))[:3]; !slices.Equal(got, []int64{1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestOtherSubjectsMemoriesChangeNoScoreOrMark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom([]string{"fox", "Fox", "owl", "hen", "last", "max_jobs", "why?"})
		var own, all memory.Records
		for id := range rapid.Int64Range(30, 70).Draw(t, "memories") {
			r := fact(id+1, fmt.Sprintf("%s: %s %s", rapid.SampledFrom([]string{"Ana", "Ben"}).Draw(t, "speaker"), words.Draw(t, "word"), words.Draw(t, "word")))
			r.Add(vectorOf(id+1, at(rapid.Float64Range(0, 1).Draw(t, "cosine"), int(id%5)+1)))
			m := r.Memories[0]
			m.Subjects = []string{rapid.SampledFrom([]string{"ana", "ben"}).Draw(t, "subject")}
			if rapid.Bool().Draw(t, "threaded") {
				m.Metadata = memory.StoredMetadata(`{"thread":"chat"}`)
			}
			if all.Add(r); m.Subjects[0] == "ana" {
				own.Add(r)
			}
		}
		reader := memory.Caller{Subject: "ana"}
		q := Query{Text: "Ana " + words.Draw(t, "query"), Vector: asked, Limit: 100, Subject: "ana", Accept: reader.MayRead}
		alone, among := emptySnapshot().With(own).ScoredFor(reader).Search(q), emptySnapshot().With(all).ScoredFor(reader).Search(q)
		if !slices.EqualFunc(alone, among, func(a, b Hit) bool {
			return a.Memory.ID == b.Memory.ID && a.Score == b.Score && a.Relevant == b.Relevant && 0 <= a.Score && a.Score <= 1
		}) {
			t.Fatalf("alone %+v, among others %+v", alone, among)
		}
	})
}
