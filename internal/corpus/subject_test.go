package corpus

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

// crowd returns memories whose subjects take turns, of which those that pass keep. Subject "0" stands for nobody.
func crowd(subjects, each, dimension int, keep func(*memory.Memory) bool) *Snapshot {
	s, random := emptySnapshot(), rand.New(rand.NewPCG(1, 0))
	var records memory.Records
	for id := int64(1); id <= int64(subjects*each); id++ {
		m := fact(id, fmt.Sprintf("likes w%d w%d near w%d", random.IntN(9), random.IntN(90), random.IntN(900))).Memories[0]
		if subject := id % int64(subjects); subject != 0 {
			m.Subjects = []string{fmt.Sprint(subject)}
		}
		if keep(m) {
			records.Memories = append(records.Memories, m)
			records.Add(vectorOf(id, seededVector(id, dimension)))
		}
		if len(records.Memories) == 10_000 {
			s, records = s.With(records), memory.Records{}
		}
	}
	return s.With(records)
}

var firstSubject = memory.Caller{Subject: "1"}

func TestASubjectsSearchIsThatOfAStoreOfItsOwn(t *testing.T) {
	for _, each := range []int{3 * candidatesPerLeg, maxScoredDirectly/2 + 1} {
		shared, own := crowd(3, each, 8, acceptAll), crowd(3, each, 8, firstSubject.MayRead)
		// The index follows a change of subjects, both ways.
		given, taken := *shared.Get(2), *shared.Get(1)
		given.Subjects, taken.Subjects = taken.Subjects, given.Subjects
		swap := vectorOf(2, seededVector(2, 8))
		swap.Memories = []*memory.Memory{&taken, &given}
		shared = shared.With(swap)
		own = crowd(3, each, 8, func(m *memory.Memory) bool { return m.ID == 2 || m.ID != 1 && own.Get(m.ID) != nil })
		for seed := range int64(20) {
			plain := Query{Text: fmt.Sprintf("likes w%d w%d", seed%9, seed), Vector: seededVector(seed, 8), Limit: 10, Accept: acceptAll}
			bound := plain
			bound.Subject, bound.Accept = "1", firstSubject.MayRead
			got, want := shared.ScoredFor(firstSubject).Search(bound), own.Search(plain)
			if !slices.EqualFunc(got, want, func(a, b Hit) bool {
				return a.Memory.ID == b.Memory.ID && a.Score == b.Score && reflect.DeepEqual(a.Cosine, b.Cosine)
			}) {
				t.Errorf("%d each, seed %d: got %v, want %v", each, seed, hitIDs(got), hitIDs(want))
			}
		}
	}
}

// BenchmarkASubjectsSearch leaves out the query's embedding, which takes the same time in both stores.
func BenchmarkASubjectsSearch(b *testing.B) {
	for name, keep := range map[string]func(*memory.Memory) bool{"own": firstSubject.MayRead, "shared": acceptAll} {
		s := crowd(10_000, 100, 384, keep)
		q := Query{Text: "likes w3 w40", Vector: seededVector(1, 384), Limit: 10, Subject: "1", Accept: firstSubject.MayRead}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.ScoredFor(firstSubject).Search(q)
			}
		})
	}
}
