package vec

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A frame splits a vector into its part along the rows' common direction, which is kept exactly,
// and the rest, which it rotates so that all coordinates are of like size.
//
// Here and in the sketches, a product that is added to is first converted explicitly. That stops
// the compiler from fusing the two, so every CPU rounds alike.
type frame struct {
	axis  []int16
	flips [2][]float32 // for each round of the rotation, random signs times the factor that keeps lengths
}

func commonDirection(blocks []*block, dim int) []int16 {
	sum := make([]float32, dim)
	for _, b := range blocks {
		for row := range b.labels {
			for j, x := range b.values[row*dim:][:dim] {
				sum[j] += float32(x)
			}
		}
	}
	return Quantize(sum)
}

func newFrame(axis []int16) *frame {
	f := &frame{axis: axis}
	span, signs := 1<<(bits.Len(uint(f.width()))-1), rand.NewPCG(1, 1)
	for round := range f.flips {
		for range span {
			f.flips[round] = append(f.flips[round], float32((float64(signs.Uint64()>>63<<1)-1)/math.Sqrt(float64(span))))
		}
	}
	return f
}

// width is the length of a rotated vector.
func (f *frame) width() int { return ceilDiv(len(f.axis), stripeDims) * stripeDims }

// split sets rest, which is width long, and returns the length of v along the axis. Both are in
// the steps of a quantized vector.
func (f *frame) split(rest []float32, v []int16) (along float32) {
	cosine := float32(Cosine(v, f.axis))
	for j, a := range f.axis {
		rest[j] = float32(v[j]) - float32(cosine*float32(a))
	}
	clear(rest[len(v):])
	// A Hadamard transform needs a power of two, so two that overlap cover the vector.
	span := len(f.flips[0])
	hadamard(rest[:span], f.flips[0])
	hadamard(rest[len(rest)-span:], f.flips[1])
	return cosine * unit
}

// hadamard multiplies x by flips and applies the Walsh-Hadamard transform, two levels at a time.
// len(x) is a power of two, at least 4.
func hadamard(x, flips []float32) {
	for i := 0; i < len(x); i += 4 {
		v, f := (*[4]float32)(x[i:]), (*[4]float32)(flips[i:])
		v[0], v[1], v[2], v[3] = butterfly(float32(v[0]*f[0]), float32(v[1]*f[1]), float32(v[2]*f[2]), float32(v[3]*f[3]))
	}
	n := 4
	for ; 4*n <= len(x); n *= 4 {
		for i := 0; i < len(x); i += 4 * n {
			a, b, c, d := x[i:][:n], x[i+n:][:n], x[i+2*n:][:n], x[i+3*n:][:n]
			for j := range a {
				a[j], b[j], c[j], d[j] = butterfly(a[j], b[j], c[j], d[j])
			}
		}
	}
	for j, b := range x[n:] { // the last level, if their number is odd
		x[j], x[n+j] = x[j]+b, x[j]-b
	}
}

func butterfly(a, b, c, d float32) (_, _, _, _ float32) {
	a, b, c, d = a+b, a-b, c+d, c-d
	return a + c, b + d, a - c, b - d
}

// squaredLength needs a multiple of four values.
func squaredLength(x []float32) float32 {
	var a, b, c, d float32
	for ; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+float32(x[0]*x[0]), b+float32(x[1]*x[1]), c+float32(x[2]*x[2]), d+float32(x[3]*x[3])
	}
	return a + b + c + d
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
