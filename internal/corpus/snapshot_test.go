package corpus

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
)

// describe spells out all that a snapshot can be asked.
func describe(s *Snapshot) string {
	var out strings.Builder
	ids := func(memories []*memory.Memory) (ids []int64) {
		for _, m := range memories {
			ids = append(ids, m.ID)
		}
		return ids
	}
	for m := range s.All() {
		fmt.Fprintln(&out, m.ID, m.Content, m.Metadata, m.Revision, m.State(), s.Latest(m).ID,
			s.Embedding(m.ID), s.Links(m.ID), ids(s.Duplicates(m)), ids(s.SameClaim(m)))
	}
	for m := range s.Unscored() {
		fmt.Fprintln(&out, "unscored", m.ID, m.State(), m.Revision)
	}
	for _, hit := range s.Search(Query{Text: "red fox", Vector: seededVector(0, 4), Limit: 50, Accept: acceptAll}) {
		fmt.Fprintf(&out, "hit %d %.9f\n", hit.Memory.ID, hit.Score)
	}
	return out.String()
}

// drawChange returns a write of any kind that a store can hold.
func drawChange(t *rapid.T, s *Snapshot) (records memory.Records) {
	metadata := memory.StoredMetadata(rapid.SampledFrom([]string{"", `{"claim_key":"a"}`, `{"claim_key":"b"}`}).Draw(t, "metadata"))
	kind := rapid.SampledFrom([]string{"add", "add", "embed", "embed", "erase", "patch", "supersede", "restore", "purge", "link"}).Draw(t, "kind")
	if kind == "add" || s.Len() == 0 {
		records = fact(s.Head().NextID, rapid.StringMatching(`(red|Red|blue) (fox|hen)\.?`).Draw(t, "text"))
		records.Memories[0].Metadata = metadata
		return records
	}
	id := rapid.Int64Range(1, int64(s.Len()))
	m, other := *s.Get(id.Draw(t, "id")), id.Draw(t, "other")
	m.Retirements = nil
	switch kind {
	case "embed":
		records = vectorOf(m.ID, seededVector(m.ID, 4), seededVector(-m.ID, 4))
	case "erase":
		records = vectorOf(m.ID)
	case "patch":
		m.Metadata, m.Revision = metadata, m.Revision+1
		records.Memories = []*memory.Memory{&m}
	case "supersede":
		records.States = []memory.StateChange{{ID: m.ID, Retirements: memory.Retirements{{State: memory.Superseded, At: epoch, Successor: other}}}}
	case "restore":
		records.States = []memory.StateChange{{ID: m.ID, Retirements: memory.Retirements{{State: memory.Deleted, At: epoch, UndoneAt: epoch}}}}
	case "purge":
		records = vectorOf(m.ID)
		records.Add(fact(m.ID, ""))
		records.States = []memory.StateChange{{ID: m.ID, Retirements: memory.Retirements{{State: memory.Purged, At: epoch}}}}
	case "link":
		records.Links = []memory.Link{{From: m.ID, To: other, Type: memory.LinkRelatedTo, CreatedAt: epoch}}
		if rapid.Bool().Draw(t, "removed") {
			records.Links[0].RemovedAt = epoch
		}
	}
	return records
}

func TestWithEqualsARebuildAndChangesNoEarlierSnapshot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, all, described := emptySnapshot(), memory.Records{}, map[*Snapshot]string{}
		for range rapid.IntRange(1, 30).Draw(t, "changes") {
			s.With(drawChange(t, s)) // a plan that lost its race
			change := drawChange(t, s)
			all.Add(change)
			s = s.With(change)
			described[s] = describe(s)
		}
		if rebuilt := describe(emptySnapshot().With(all)); rebuilt != described[s] {
			t.Fatalf("step by step:\n%s\nrebuilt:\n%s", described[s], rebuilt)
		}
		for earlier, want := range described {
			if got := describe(earlier); got != want {
				t.Fatalf("a snapshot changed from:\n%s\nto:\n%s", want, got)
			}
		}
	})
}

func TestDeltasEqualAFullLoad(t *testing.T) {
	for seed := range 4 {
		st := newStore(t, nil)
		source := newSource(t, st, 0)
		planned := must(source.Snapshot(t.Context()))
		for step := range 40 {
			change := rapid.Custom(func(t *rapid.T) memory.Records { return drawChange(t, planned) }).Example(seed*100 + step)
			planned = planned.With(change)
			head := land(st, change)
			if step%(seed+1) != 0 {
				continue
			}
			refreshed, loaded := must(source.Snapshot(t.Context())), must(newSource(t, st, 0).Snapshot(t.Context()))
			if want := describe(loaded); describe(refreshed) != want || describe(planned) != want || refreshed.Head() != head {
				t.Fatalf("seed %d, step %d: refreshed:\n%s\nplanned:\n%s\nloaded:\n%s", seed, step, describe(refreshed), describe(planned), want)
			}
		}
	}
}

func TestAVectorOfAnotherLengthLeavesItsMemoryUnscored(t *testing.T) {
	records := fact(1, "red fox")
	records.Add(vectorOf(1, seededVector(1, 4), seededVector(2, 5)))
	if got := describe(emptySnapshot().With(records)); !strings.Contains(got, "unscored 1") {
		t.Errorf("got %s", got)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestBytesIsCloseToTheHeap(t *testing.T) {
	for _, c := range []struct {
		name               string
		dimension, perCall int
		metadata           string
	}{
		{"with vectors", 384, 1, `{"type":"note"}`},
		{"without vectors", 0, 1, ""},
		{"large metadata shared by a call", 0, 20, `{"notes":"` + strings.Repeat("x", 2000) + `"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			st, random := newStore(t, nil), rand.New(rand.NewPCG(1, 2))
			var records memory.Records
			for id := int64(1); id <= 2000; id++ {
				var text strings.Builder
				for range 15 {
					fmt.Fprintf(&text, "w%x ", random.IntN(3000))
				}
				call := fmt.Sprint("call/", (id-1)/int64(c.perCall))
				records.Memories = append(records.Memories, &memory.Memory{ID: id, Content: text.String(), Project: "shop", Source: "test",
					CreatedAt: epoch, Labels: memory.Labels{Tags: []string{call}, Metadata: memory.StoredMetadata(c.metadata)}})
				if id%2 == 0 {
					records.Links = append(records.Links, memory.Link{From: id, To: id - 1, Type: memory.LinkRelatedTo, CreatedAt: epoch})
				}
				if c.dimension > 0 {
					records.Add(vectorOf(id, seededVector(id, c.dimension)))
				}
				if id%200 == 0 {
					land(st, records)
					records = memory.Records{}
				}
			}
			before := liveHeap()
			s := must(newSource(t, st, 0).Snapshot(t.Context()))
			heap := liveHeap() - before
			ratio := float64(s.Bytes()) / float64(heap)
			t.Logf("Bytes is %d and the heap %d: %.2f", s.Bytes(), heap, ratio)
			if ratio < 0.85 || ratio > 1.15 {
				t.Error("that is not within 15%")
			}
		})
	}
}
