package keyword

import (
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var textGen = rapid.Custom(func(t *rapid.T) string {
	words := strings.Fields("the who cat cats dog red blue fish max_retries getUserID user 备份 猫 🚀 ? rare")
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "words"), " ")
})

// A version is an index with the texts that it should hold.
type version struct {
	index Index
	texts map[int64]string
}

func (v version) ids() []int64 { return slices.Sorted(maps.Keys(v.texts)) }

// next adds or removes some documents.
func (v version) next(t *rapid.T, limit limits) version {
	texts := maps.Clone(v.texts)
	if rapid.IntRange(0, 3).Draw(t, "step") == 3 {
		ids := rapid.SliceOfN(rapid.SampledFrom(append(v.ids(), -1)), 0, 4).Draw(t, "removed")
		maps.DeleteFunc(texts, func(id int64, _ string) bool { return slices.Contains(ids, id) })
		return version{v.index.Remove(ids), texts}
	}
	var docs []Document
	for _, id := range rapid.SliceOfN(rapid.Int64Range(0, 1<<53), 0, 8).Draw(t, "added") {
		if _, taken := texts[id]; !taken {
			texts[id] = textGen.Draw(t, "text")
			docs = append(docs, Document{ID: id, Text: texts[id]})
		}
	}
	return version{v.index.add(docs, limit), texts}
}

// naiveScores is BM25 as the textbooks write it.
func naiveScores(texts map[int64]string, q Query) map[int64]float64 {
	counts, lengths, total := map[term]map[int64]float64{}, map[int64]float64{}, 0.0
	for id, text := range texts {
		for _, t := range newAnalyzer().analyze(text) {
			if counts[t.term] == nil {
				counts[t.term] = map[int64]float64{}
			}
			counts[t.term][id]++
			if t.role == content || t.role == light {
				lengths[id]++
			}
		}
		lengths[id] = max(lengths[id], 1)
		total += lengths[id]
	}
	scores, n := map[int64]float64{}, float64(len(texts))
	for _, t := range q.terms {
		df := float64(len(counts[t.term]))
		for id, tf := range counts[t.term] {
			norm := 1 - lengthPenalty + lengthPenalty*lengths[id]/(total/n)
			scores[id] += t.weight * math.Log(1+(n-df+0.5)/(df+0.5)) * tf * (saturation + 1) / (tf + saturation*norm)
		}
	}
	return scores
}

func (v version) check(t *rapid.T, q Query, k int) {
	ids := append(v.ids(), -1)
	scores, naive := summedScores(v.index, q, ids), naiveScores(v.texts, q)
	accept := func(id int64) bool { return id%3 != 0 }
	var want []Hit
	for i, id := range ids {
		if !(math.Abs(scores[i]-naive[id]) < 1e-9) {
			t.Fatalf("document %d scores %v, naively %v", id, scores[i], naive[id])
		}
		if scores[i] > 0 && accept(id) {
			want = append(want, Hit{id, scores[i]})
		}
	}
	slices.SortFunc(want, bestFirst)
	if got, want := v.index.TopK(q, k, accept), want[:min(k, len(want))]; !slices.Equal(got, want) {
		t.Fatalf("TopK = %v, want %v", got, want)
	}
	var docs []Document
	for _, id := range v.ids() {
		docs = append(docs, Document{ID: id, Text: v.texts[id]})
	}
	rebuilt := Index{}.Add(docs)
	if want := summedScores(rebuilt, q, ids); !slices.Equal(scores, want) {
		t.Fatalf("scores = %v, rebuilt %v", scores, want)
	}
	if !maps.Equal(termsOf(v.index), termsOf(rebuilt)) {
		t.Fatal("the vocabulary differs from that of a rebuilt index")
	}
}

func termsOf(x Index) map[term]bool {
	terms := map[term]bool{}
	for _, s := range x.segments {
		for _, t := range s.terms {
			terms[t] = true
		}
	}
	return terms
}

func TestEveryBranchScoresAsNaiveAndRebuilt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]limits{defaultLimits, {docs: 5, postings: 40, textBytes: 50}}).Draw(t, "limits")
		versions := []version{{texts: map[int64]string{}}}
		for range 15 {
			parent := versions[len(versions)-1-rapid.IntRange(0, min(2, len(versions)-1)).Draw(t, "back")]
			versions = append(versions, parent.next(t, limit))
		}
		for _, v := range versions {
			v.check(t, ParseQuery(textGen.Draw(t, "query")), rapid.IntRange(0, 12).Draw(t, "k"))
		}
	})
}

func TestMergesKeepSegmentsFewAndBounded(t *testing.T) {
	limit := limits{docs: 128, postings: 2000, textBytes: 1 << 20}
	var x Index
	for _, doc := range syntheticDocuments(2000) {
		x = x.add([]Document{doc}, limit)
	}
	postings := 0
	for _, s := range x.segments {
		postings += len(s.docs)
		if len(s.ids) > limit.docs || len(s.docs) > limit.postings {
			t.Errorf("a segment has %d documents and %d postings", len(s.ids), len(s.docs))
		}
	}
	if most := 2*postings/limit.postings + 12; len(x.segments) > most {
		t.Errorf("%d segments, want at most %d", len(x.segments), most)
	}
}

func TestTiesGoToHigherIDsAndAcceptIsLazy(t *testing.T) {
	const last = 2*maxSegmentDocs + 5
	x := indexOf(slices.Repeat([]string{"same"}, last+1)...)
	var asked []int64
	hits := x.TopK(ParseQuery("same"), 2, func(id int64) bool {
		asked = append(asked, id)
		return id != last
	})
	if len(hits) != 2 || hits[0].ID != last-1 || hits[1].ID != last-2 || len(asked) != 3 {
		t.Errorf("hits = %v after %d calls to accept", hits, len(asked))
	}
}

func TestOftenRepeatedWordStillRanksFirst(t *testing.T) {
	x := indexOf(strings.Repeat("echo ", 256), "echo "+strings.Repeat("other ", 255))
	if got := search(x, "echo"); !slices.Equal(got, []int64{0, 1}) {
		t.Errorf("found %v, want [0 1]", got)
	}
}

func TestConcurrentUse(t *testing.T) {
	docs := syntheticDocuments(508)
	x, q := Index{}.Add(docs[:500]), ParseQuery(docs[0].Text)
	want := x.TopK(q, 10, nil)
	var group sync.WaitGroup
	for _, doc := range docs[500:] {
		group.Go(func() {
			x.Add([]Document{doc}).Remove([]int64{0}).TopK(q, math.MaxInt, nil)
			if got := x.TopK(q, 10, nil); !slices.Equal(got, want) {
				t.Errorf("TopK = %v, want %v", got, want)
			}
		})
	}
	group.Wait()
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestBytesIsTheHeapInUse(t *testing.T) {
	docs := syntheticDocuments(5000)
	for _, batch := range []int{len(docs), 7} {
		before := liveHeap()
		var x Index
		for chunk := range slices.Chunk(docs, batch) {
			x = x.Add(chunk)
		}
		used := liveHeap() - before
		if ratio := float64(x.Bytes()) / float64(used); ratio < 0.9 || ratio > 1.1 || used > 350*int64(len(docs)) {
			t.Errorf("batches of %d: Bytes = %d, heap = %d for %d documents", batch, x.Bytes(), used, len(docs))
		}
	}
	runtime.KeepAlive(docs)
}

func summedScores(x Index, q Query, ids []int64) []float64 {
	sums := make([]float64, len(ids))
	for i, terms := range x.TermScores(q, ids) {
		for _, score := range terms {
			sums[i] += score
		}
	}
	return sums
}

func TestAGuidedSearchAgreesWithABinaryOne(t *testing.T) {
	hash := rapid.Map(rapid.Uint64(), func(h uint64) term { return term(h) })
	rapid.Check(t, func(t *rapid.T) {
		terms := slices.Compact(slices.Sorted(slices.Values(rapid.SliceOfN(hash, 0, 200).Draw(t, "terms"))))
		for _, wanted := range append(slices.Clone(terms), hash.Draw(t, "other"), 0, ^term(0)) {
			at, found := searchHashes(terms, wanted)
			if wantAt, wantFound := slices.BinarySearch(terms, wanted); found != wantFound || found && at != wantAt {
				t.Fatalf("%x is at %d, %v; want %d, %v", wanted, at, found, wantAt, wantFound)
			}
		}
	})
}
