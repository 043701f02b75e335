package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawRand(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func normals(r *rand.Rand, n int, scale float64) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = float32(r.NormFloat64() * scale)
	}
	return v
}

func TestDotsEqualThePlainTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, dim, n := drawRand(t), rapid.IntRange(0, 400).Draw(t, "dim"), rapid.IntRange(0, 5).Draw(t, "rows")
		values := make([]int16, (n+1)*dim)
		for i := range values {
			values[i] = int16(r.Uint32())
		}
		got, want := make([]int32, n), make([]int32, n)
		dots(got, values[:dim], values[dim:])
		dotsGo(want, values[:dim], values[dim:])
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCosineStaysCloseToFloat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, dim := drawRand(t), rapid.IntRange(1, 1536).Draw(t, "dim")
		a, b := normals(r, dim, 1e30), normals(r, dim, 1e-30)
		var ab, aa, bb float64
		for i := range a {
			x, y := float64(a[i]), float64(b[i])
			ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
		}
		if got, want := Cosine(Quantize(a), Quantize(b)), ab/math.Sqrt(aa*bb); math.Abs(got-want) > 2e-4 {
			t.Fatalf("cosine %v, want %v", got, want)
		}
		if self := Cosine(Quantize(a), Quantize(a)); self > 1 || self < 0.9998 {
			t.Fatalf("cosine with itself is %v", self)
		}
	})
}

func TestVectorWithoutDirectionBecomesZero(t *testing.T) {
	for _, x := range []float64{0, math.NaN(), math.Inf(-1)} {
		if got := Quantize([]float32{0, float32(x)}); !slices.Equal(got, []int16{0, 0}) {
			t.Errorf("Quantize(0, %v) = %v", x, got)
		}
	}
}
