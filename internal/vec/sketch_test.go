package vec

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const sketchedRows = frameBlocks * blockRows

func TestCodeDotsEqualTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, codes := drawRand(t), make([]stripe, rapid.IntRange(0, 5).Draw(t, "stripes"))
		query := make([]int8, len(codes)*stripeDims)
		var want, got, twin [blockRows]int32
		for j := range query {
			query[j] = int8(r.Uint32())
			for row := range want {
				code := r.Uint32N(4)
				codes[j/stripeDims][row] |= code << codeShift(j%stripeDims)
				want[row] += int32(code) * int32(query[j])
			}
		}
		addCodeDots(&got, query, codes)
		addCodeDotsGo(&twin, query, codes)
		if got != want || twin != want {
			t.Fatalf("got %v and, from the plain twin, %v; want %v", got, twin, want)
		}
	})
}

func TestFrameKeepsDotProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dim := rapid.IntRange(sketchDims, 1600).Draw(t, "dim")
		rows := randomRows(drawRand(t), 3, dim)
		b := block{}.with(rows, dim)
		f := newFrame([]*block{&b}, dim)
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
	asked := 0
	Matrix{}.Append(rows[1:]).TopK(rows[0].Vector, 10, func(int64) bool { asked++; return true })
	if asked < 10 || asked > sketchedRows/10 {
		t.Errorf("%d rows of %d were looked at", asked, sketchedRows)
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
	ranked.fill(m.sketches, m.frame.probe(rows[0].Vector))
	const want = 0x27943a1a
	if got := crc32.ChecksumIEEE(fmt.Append(nil, ranked, *m.sketches[0].rows)); got != want {
		t.Errorf("checksum %#x, want %#x", got, uint32(want))
	}
}

func BenchmarkAppend(b *testing.B) {
	rows := randomRows(rand.New(rand.NewPCG(1, 1)), 100_000, 384)
	for b.Loop() {
		Matrix{}.Append(rows)
	}
}
