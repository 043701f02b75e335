// Package vec holds the numeric kernels: unit vectors with a top-k search, and the float32
// operations of a transformer. Each kernel has a plain Go twin, which CPUs without assembly use
// and which the assembly is tested against.
//
// Vectors are unit length, held as int16 in steps of 1/32767. Dot products are therefore exact
// integers, and every CPU gives the same answer bit for bit.
package vec

import (
	"fmt"
	"math"
)

// unit is the int16 that stands for 1.
const unit = math.MaxInt16

// Quantize scales v to unit length and rounds it to int16. A vector with no direction (zero, or
// holding a NaN or an infinity) becomes zero, whose cosine with anything is 0.
func Quantize(v []float32) []int16 {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	out := make([]int16, len(v))
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		return out
	}
	scale := unit / math.Sqrt(squares)
	for i, x := range v {
		out[i] = int16(math.Round(float64(x) * scale))
	}
	return out
}

// Cosine returns the cosine of two quantized vectors, in [-1, 1]. It panics if their lengths differ.
func Cosine(a, b []int16) float64 {
	mustMatch(len(a), len(b))
	var dot [1]int32
	dots(dot[:], a, b)
	return cosineOf(dot[0])
}

func cosineOf(dot int32) float64 {
	return float64(clampDot(dot)) / (unit * unit)
}

// clampDot removes the excess that rounding can give to parallel vectors.
func clampDot(dot int32) int32 {
	return max(-unit*unit, min(unit*unit, dot))
}

func mustMatch(got, want int) {
	if got != want {
		panic(fmt.Sprintf("vec: length %d where %d is needed", got, want))
	}
}

// dotsGo sets out[i] to the dot product of query and the i-th row. Unit vectors give at most
// about 2^30, so int32 cannot overflow.
func dotsGo(out []int32, query, rows []int16) {
	for i := range out {
		row := rows[i*len(query):][:len(query)]
		var sum int32
		for j, q := range query {
			sum += int32(q) * int32(row[j])
		}
		out[i] = sum
	}
}
