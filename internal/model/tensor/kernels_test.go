package tensor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// checkEveryKernel checks a property with each set of kernels that this CPU supports.
func checkEveryKernel(t *testing.T, property func(*rapid.T)) {
	defer func(k kernels) { active = k }(active)
	for _, active = range supported {
		t.Run(fmt.Sprint("kernels", active), rapid.MakeCheck(property))
	}
}

func drawRand(t *rapid.T) *rand.Rand { return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)) }

func normals(r *rand.Rand, n int, scale float64) (values []float32) {
	for range n {
		values = append(values, float32(scale*r.NormFloat64()))
	}
	return values
}

func randomGrid(r *rand.Rand, rows, cols int, scale float64) Grid {
	return GridOf(normals(r, rows*cols, scale), cols)
}

func cloned(g Grid) Grid {
	g.data = slices.Clone(g.data)
	return g
}

func requireClose(t *rapid.T, got, want []float32, tolerance float64) {
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func naiveProduct(dst, src, w Grid, bias []float32) {
	for i := range dst.rows {
		for j := range dst.cols {
			sum, weights := float64(bias[j]), w.Row(j)
			for k, x := range src.Row(i) {
				sum += float64(x) * float64(weights[k])
			}
			dst.Row(i)[j] = float32(sum)
		}
	}
}

func transposed(g Grid) (out Grid) {
	out.Resize(g.cols, g.rows)
	for i := range g.rows {
		for j, x := range g.Row(i) {
			out.Row(j)[i] = x
		}
	}
	return out
}

func TestLinearEqualsTheNaiveProduct(t *testing.T) {
	var l Linear // reused, as attention does
	checkEveryKernel(t, func(t *rapid.T) {
		r := drawRand(t)
		rows, inputs, outputs := rapid.IntRange(1, 2*passRows+9).Draw(t, "rows"), rapid.SampledFrom([]int{1, 4}).Draw(t, "unit")*(1+r.IntN(16)), 1+r.IntN(100)
		src, w, bias := randomGrid(r, rows, inputs+1, 1).Columns(1, inputs), randomGrid(r, outputs, inputs, 1), normals(r, outputs, 1)
		l.SetRows(w, bias)
		if rapid.Bool().Draw(t, "byColumns") {
			l.SetColumns(transposed(w))
			clear(bias)
		}
		got := randomGrid(r, rows+2, outputs+2, 1) // with a border that must not change
		want := cloned(got)
		naiveProduct(want.Rows(1, rows).Columns(1, outputs), src, w, bias)
		written, parts := 0, 1+r.IntN(5)
		for part := range parts {
			written += l.ApplyPart(got.Rows(1, rows).Columns(1, outputs), src, part, parts).cols
		}
		requireClose(t, got.data, want.data, 2e-5)
		if written != outputs {
			t.Fatalf("the parts report %d columns, want %d", written, outputs)
		}
	})
}

func TestLinearGivesARowTheSameBitsInTilesOfEveryHeight(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		r := drawRand(t)
		var l Linear
		l.SetRows(randomGrid(r, 40, 9, 1), normals(r, 40, 1))
		src, want := randomGrid(r, tallest+1, 9, 1), randomGrid(r, tallest+1, 40, 1)
		l.Apply(want, src)
		for n := 1; n <= tallest; n++ {
			got := GridOf(make([]float32, n*40), 40)
			l.Apply(got, src.Rows(1, n))
			requireClose(t, got.data, want.Rows(1, n).data[:n*40], 0)
		}
	})
}

func TestTheBandsHoldAllThatAddByDistanceReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRand(t), rapid.IntRange(1, 3*groupWidth).Draw(t, "n")
		var l Linear
		l.SetRows(randomGrid(r, n, 2, 1), nil)
		src, byRow, got := randomGrid(r, 2*n-1, 2, 1), randomGrid(r, 2*n-1, n, 1), randomGrid(r, n, n, 1)
		byColumn, want := cloned(byRow), cloned(got)
		l.ApplyInBand(byRow, src, false)
		l.ApplyInBand(byColumn, src, true)
		AddByDistance(got, byRow, byColumn)
		l.Apply(byRow, src)
		AddByDistance(want, byRow, byRow)
		requireClose(t, got.data, want.data, 0)
	})
}

// checkAgainstTwin runs a kernel on a row between two values that must not change.
func checkAgainstTwin(t *rapid.T, cols int, tolerance float64, kernel func(Grid), twin func([]float32)) {
	got := randomGrid(drawRand(t), 1, cols+2, rapid.SampledFrom([]float64{1e-3, 1, 4, 1e3}).Draw(t, "scale"))
	want := cloned(got)
	kernel(got.Columns(1, cols))
	twin(want.data[1 : cols+1])
	requireClose(t, got.data, want.data, tolerance)
}

func TestGELUEqualsThePlainTwin(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		checkAgainstTwin(t, rapid.IntRange(0, 300).Draw(t, "cols"), 1e-6, GELU, geluGo)
	})
}

func TestSoftmaxEqualsThePlainTwin(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		checkAgainstTwin(t, rapid.IntRange(0, 300).Draw(t, "cols"), 1e-6,
			func(g Grid) { Softmax(g, 0.7) }, func(x []float32) { softmaxGo(x, 0.7) })
	})
}

func TestNormEqualsThePlainTwin(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		r, cols := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "weights"), 1)), rapid.SampledFrom([]int{4, 32}).Draw(t, "unit")*rapid.IntRange(1, 24).Draw(t, "units")
		n, delta := Norm{normals(r, cols, 1), normals(r, cols, 1), 1e-2}, randomGrid(r, 1, cols, 1)
		checkAgainstTwin(t, cols, 1e-5,
			func(g Grid) { n.ApplyToSum(g, delta) }, func(x []float32) { normSumGo(x, delta.data, n.Gain, n.Bias, n.Epsilon) })
	})
}
