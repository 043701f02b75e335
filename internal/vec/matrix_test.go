package vec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func randomRows(r *rand.Rand, n, dim int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = Row{r.Int64N(int64(n)), Quantize(normals(r, dim, 1))}
	}
	return rows
}

func TestAppendLeavesEveryVersionIntact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRand(t)
		matrices, contents := []Matrix{{}}, [][]Row{nil}
		for range 8 {
			parent, rows := len(matrices)-1-r.IntN(min(2, len(matrices))), randomRows(r, r.IntN(2*blockRows), 3)
			matrices = append(matrices, matrices[parent].Append(rows))
			contents = append(contents, slices.Concat(contents[parent], rows))
		}
		for v, m := range matrices {
			if m.Len() != len(contents[v]) {
				t.Fatalf("version %d has %d rows, want %d", v, m.Len(), len(contents[v]))
			}
			for i, row := range contents[v] {
				if m.Label(i) != row.Label || !slices.Equal(m.Vector(i), row.Vector) || m.Dim() != 3 {
					t.Fatalf("version %d: row %d changed", v, i)
				}
			}
		}
	})
}

func sortedHits(rows []Row, query []int16, accept func(int64) bool) []Hit {
	var hits []Hit
	for _, row := range rows {
		hits = append(hits, Hit{row.Label, Cosine(query, row.Vector)})
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.Label, a.Label))
	})
	seen := map[int64]bool{}
	return slices.DeleteFunc(hits, func(h Hit) bool {
		repeated := seen[h.Label]
		seen[h.Label] = true
		return repeated || !accept(h.Label)
	})
}

func TestTopKEqualsAFullSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRand(t)
		dim := rapid.SampledFrom([]int{1, 2, 19}).Draw(t, "dim") // dimension 1 is all ties
		k := rapid.SampledFrom([]int{0, 1, 3, 10, 100, math.MaxInt}).Draw(t, "k")
		every := rapid.Int64Range(1, 5).Draw(t, "every")
		accept := func(label int64) bool { return label%every == 0 }
		rows, query := randomRows(r, r.IntN(3*blockRows), dim), Quantize(normals(r, dim, 1))
		want := sortedHits(rows, query, accept)
		want = want[:min(k, len(want))]
		if got := (Matrix{}).Append(rows).TopK(query, k, accept); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}

		var among []int32
		var listed []Row
		share := rapid.SampledFrom([]float64{0, 0.01, 0.5, 1}).Draw(t, "share")
		for i, row := range rows {
			if r.Float64() < share {
				among, listed = append(among, int32(i)), append(listed, row)
			}
		}
		want = sortedHits(listed, query, accept)
		want = want[:min(k, len(want))]
		if got := (Matrix{}).Append(rows).TopKAmong(among, query, k, accept); !slices.Equal(got, want) {
			t.Fatalf("among %v: got %v, want %v", among, got, want)
		}
	})
}

func TestTopKAsksOnlyAboutContenders(t *testing.T) {
	m := Matrix{}.Append(randomRows(rand.New(rand.NewPCG(1, 1)), 5000, 16))
	asked := 0
	m.TopK(m.Vector(7), 10, func(int64) bool { asked++; return true })
	if asked < 10 || asked > 20 {
		t.Errorf("accept was called %d times for the top 10 of 5000", asked)
	}
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestBytesIsTheHeapInUse(t *testing.T) {
	rows := slices.Repeat(randomRows(rand.New(rand.NewPCG(1, 1)), 100, 300), 201)
	before := liveHeap()
	m := Matrix{}.Append(rows)
	if ratio := (liveHeap() - before) / float64(m.Bytes()); math.Abs(ratio-1) > 0.02 {
		t.Errorf("the heap grew by %.3f times Bytes", ratio)
	}
	runtime.KeepAlive(rows)
	runtime.KeepAlive(m)
}

func BenchmarkTopK(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	m, query := Matrix{}.Append(randomRows(r, 100_000, 384)), Quantize(normals(r, 384, 1))
	for b.Loop() {
		m.TopK(query, 10, nil)
	}
}
