package vec

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const sketchedRows = frameBlocks * blockRows

// drawSketch returns a full block of rows of one shape, with a frame of their own, and one more row as a query.
func drawSketch(t *rapid.T) (b block, f *frame, query []int16) {
	dim := rapid.OneOf(rapid.IntRange(sketchDims, 200), rapid.SampledFrom([]int{sketchDims, 384})).Draw(t, "dim")
	rows := shapes[rapid.SampledFrom(slices.Sorted(maps.Keys(shapes))).Draw(t, "shape")].rows(drawRand(t), blockRows+1, dim)
	b = block{}.with(rows[:blockRows], dim)
	return b, newFrame(commonDirection([]*block{&b}, dim)), rows[rapid.IntRange(blockRows-1, blockRows).Draw(t, "query")].Vector
}

func TestSketchBandsEqualThePlainTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, f, query := drawSketch(t)
		s, p := f.sketch(&b), f.probe(query)
		p.bias *= rapid.SampledFrom([]float32{1, 1, 30, -30}).Draw(t, "bias") // to reach both ends
		var got, want blockBands
		sketchBands(&got, p, s)
		sketchBandsGo(&want, p, s)
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestALongVectorsSumFitsItsBits(t *testing.T) {
	for _, dim := range []int{4096, 16384} {
		rows := slices.Repeat(randomRows(rand.New(rand.NewPCG(1, 1)), 2, dim), blockRows/2)
		b, f := block{}.with(rows, dim), newFrame(make([]int16, dim))
		var got blockBands
		sketchBands(&got, f.probe(rows[0].Vector), f.sketch(&b))
		if same, other := got.rows[0], got.rows[1]; same != bands-1 || other < bands/2 || other > bands/2+bands/20 {
			t.Errorf("%d dimensions: the query's own row is in band %d, and an unrelated one in %d", dim, same, other)
		}
	}
}

func TestFrameKeepsDotProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dim := rapid.IntRange(sketchDims, 1600).Draw(t, "dim")
		rows := randomRows(drawRand(t), 3, dim)
		b := block{}.with(rows, dim)
		f := newFrame(commonDirection([]*block{&b}, dim))
		x, y := make([]float32, f.width()), make([]float32, f.width())
		dot := f.split(x, rows[0].Vector) * f.split(y, rows[1].Vector)
		for j := range x {
			dot += x[j] * y[j]
		}
		if got, want := float64(dot)/(unit*unit), Cosine(rows[0].Vector, rows[1].Vector); math.Abs(got-want) > 1e-4 {
			t.Fatalf("cosine %v, want %v", got, want)
		}
	})
}

// A shape changes vectors of standard normal values into a kind that is hard for coarse codes.
type shape func(r *rand.Rand, v []float32, row int)

var shapes = map[string]shape{
	"even": func(*rand.Rand, []float32, int) {},
	"common mean": func(_ *rand.Rand, v []float32, _ int) {
		for j := range v {
			v[j] += float32(j%3*4 - 4)
		}
	},
	"mean that moves": func(_ *rand.Rand, v []float32, row int) {
		for j := range v {
			v[j] += float32((j+row/sketchedRows)%2) * 2
		}
	},
	"few large coordinates": func(_ *rand.Rand, v []float32, _ int) {
		for j := range v {
			v[j] /= float32(1 + j/4)
		}
	},
	"sparse": func(r *rand.Rand, v []float32, _ int) {
		for j := range v {
			if r.IntN(len(v)) >= 8 {
				v[j] = 0
			}
		}
	},
}

func (s shape) rows(r *rand.Rand, n, dim int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		v := normals(r, dim, 1)
		s(r, v, i)
		rows[i] = Row{int64(i), Quantize(v)}
	}
	return rows
}

func withoutSketches(m Matrix) Matrix {
	m.frame, m.sketches = nil, nil
	return m
}

func TestSketchesFindWhatAScanFinds(t *testing.T) {
	const queries, k = 20, 10
	for name, s := range shapes {
		for _, dim := range []int{100, 384} {
			if dim == 384 && name != "common mean" && os.Getenv("MEMWEIR_TEST_LONG") != "1" {
				continue
			}
			t.Run(fmt.Sprint(name, " ", dim), func(t *testing.T) {
				t.Parallel()
				rows := s.rows(rand.New(rand.NewPCG(1, 1)), sketchedRows+600+queries, dim)
				m, missed := Matrix{}.Append(rows[:len(rows)-queries]), 0
				for _, every := range []int64{1, 10, 100} {
					accept := func(label int64) bool { return label%every == 0 }
					for _, query := range rows[m.Len():] {
						got := m.TopK(query.Vector, k, accept)
						for _, hit := range withoutSketches(m).TopK(query.Vector, k, accept) {
							if !slices.Contains(got, hit) {
								missed++
							}
						}
					}
				}
				if wanted := 3 * queries * k; missed*200 > wanted {
					t.Errorf("missed %d hits of %d", missed, wanted)
				}
			})
		}
	}
}

func TestSketchesRuleOutMostRowsDespiteACommonMean(t *testing.T) {
	rows := shapes["common mean"].rows(rand.New(rand.NewPCG(1, 1)), sketchedRows+1, 384)
	m, query := Matrix{}.Append(rows[1:]), rows[0].Vector
	var ranked ranking
	ranked.rankAll(&m, query, m.frame.probe(query))
	s := search{matrix: &m, query: query, best: topLabels{k: 1, place: map[int64]int{}, bar: math.MinInt32}}
	if ranked.visit(&s); s.queued == 0 || s.queued > sketchedRows/4 {
		t.Errorf("%d rows of %d were scored", s.queued, sketchedRows)
	}
}

// The rows come in runs of every density, so that some blocks are ranked by their sketches, some exactly and some not at all.
func TestTopKAmongEqualsAFilterOnSketches(t *testing.T) {
	const queries = 10
	r := rand.New(rand.NewPCG(1, 1))
	rows := shapes["common mean"].rows(r, 3*sketchedRows+100+queries, 100)
	m := Matrix{}.Append(rows[:len(rows)-queries])
	var among []int32
	for row := range m.Len() {
		if r.Float64() < []float64{1, 0.02, 0.9, 0, 0.3}[row/700%5] {
			among = append(among, int32(row))
		}
	}
	if len(among) < sketchedRows {
		t.Fatalf("%d rows are too few for sketches", len(among))
	}
	odd := func(label int64) bool { return label%2 == 1 }
	for _, query := range rows[m.Len():] {
		want := withoutSketches(m).TopK(query.Vector, 10, func(label int64) bool {
			_, listed := slices.BinarySearch(among, int32(label))
			return listed && odd(label)
		})
		if got := m.TopKAmong(among, query.Vector, 10, odd); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestSketchesDoNotDependOnTheAppends(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	rows, other := randomRows(r, sketchedRows+9*blockRows, sketchDims), randomRows(r, blockRows, sketchDims)
	var m Matrix
	for m.Len() < len(rows) {
		parent := m
		m = parent.Append(rows[m.Len():min(len(rows), m.Len()+r.IntN(400))])
		parent.Append(other)
	}
	whole := Matrix{}.Append(rows)
	if len(m.sketches) != len(m.full) || !reflect.DeepEqual(m.sketches, whole.sketches) || !reflect.DeepEqual(m.frame, whole.frame) {
		t.Error("the sketches differ from those of a single append")
	}
}

func TestSketchesKeepTiesAndZeroVectors(t *testing.T) {
	v, zero := Quantize(normals(rand.New(rand.NewPCG(1, 1)), sketchDims, 1)), make([]int16, sketchDims)
	opposite, rows := make([]int16, sketchDims), make([]Row, sketchedRows+5)
	for j, x := range v {
		opposite[j] = -x
	}
	for i := range rows {
		rows[i] = Row{int64(i * 7 % 1000), [][]int16{v, v, zero, opposite}[i%4]}
	}
	m := Matrix{}.Append(rows)
	for _, query := range [][]int16{v, zero, opposite} {
		for kept := range int64(5) { // one kind of row each, then none
			accept := func(label int64) bool { return label%4 == kept }
			if got, want := m.TopK(query, 10, accept), withoutSketches(m).TopK(query, 10, accept); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

// The same figure on every architecture shows that they round alike.
func TestSketchesAreTheSameOnEveryCPU(t *testing.T) {
	r, rows := rand.NewPCG(1, 1), make([]Row, sketchedRows)
	for i := range rows {
		v := make([]float32, 100)
		for j := range v {
			v[j] = float32(r.Uint64()%100) - 40
		}
		rows[i].Vector = Quantize(v)
	}
	m := Matrix{}.Append(rows)
	var ranked ranking
	ranked.rankAll(&m, rows[0].Vector, m.frame.probe(rows[0].Vector))
	const want = 0xfc45021b
	if got := crc32.ChecksumIEEE(fmt.Append(nil, ranked, m.sketches[0])); got != want {
		t.Errorf("checksum %#x, want %#x", got, uint32(want))
	}
}

func BenchmarkAppend(b *testing.B) {
	rows := randomRows(rand.New(rand.NewPCG(1, 1)), 100_000, 384)
	for b.Loop() {
		Matrix{}.Append(rows)
	}
}
