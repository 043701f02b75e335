package tensor

import (
	"math"

	"github.com/memweir/memweir/internal/model/codec"
)

// GELU replaces each x in g by x(1 + erf(x/√2))/2.
func GELU(g Grid) {
	for i := range g.rows {
		active.gelu(g.Row(i))
	}
}

// Softmax replaces each row of g by the softmax of the row times scale, which must be positive.
func Softmax(g Grid, scale float32) {
	for i := range g.rows {
		active.softmax(g.Row(i), scale)
	}
}

// Norm is a layer normalisation.
type Norm struct {
	Gain, Bias []float32
	Epsilon    float32
}

// Transfer writes or reads n.
func (n *Norm) Transfer(c *codec.Codec) {
	codec.Array(c, &n.Gain)
	codec.Array(c, &n.Bias)
	codec.Value(c, &n.Epsilon)
}

// ApplyToSum replaces each row of g by the normalised sum of it and the same row of delta.
func (n Norm) ApplyToSum(g, delta Grid) {
	mustMatch(delta.rows, g.rows)
	mustMatch(delta.cols, g.cols)
	mustMatch(len(n.Gain), g.cols)
	mustMatch(len(n.Bias), g.cols)
	for i := range g.rows {
		active.normSum(g.Row(i), delta.Row(i), n.Gain, n.Bias, n.Epsilon)
	}
}

func geluGo(x []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

func softmaxGo(x []float32, scale float32) {
	peak, sum := float32(math.Inf(-1)), float32(0)
	for _, v := range x {
		peak = max(peak, v)
	}
	for i, v := range x {
		x[i] = float32(math.Exp(float64((v - peak) * scale)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

func normSumGo(x, delta, gain, bias []float32, epsilon float32) {
	var sum, squares float64
	for i := range x {
		x[i] += delta[i]
		sum += float64(x[i])
	}
	mean := float32(sum / float64(len(x)))
	for i := range x {
		x[i] -= mean
		squares += float64(x[i] * x[i])
	}
	scale := float32(1 / math.Sqrt(squares/float64(len(x))+float64(epsilon)))
	for i := range x {
		x[i] = x[i]*scale*gain[i] + bias[i]
	}
}

// AddByDistance adds byRow[d][i] and byColumn[d][j] to each g[i][j] of an n by n grid, where d is i-j+n-1.
//
//go:norace
func AddByDistance(g, byRow, byColumn Grid) {
	for i := range g.rows {
		row, d := g.Row(i), i+g.rows-1
		a, b := d*byRow.stride+i, d*byColumn.stride
		for j := range row {
			row[j] += byRow.data[a] + byColumn.data[b]
			a, b = a-byRow.stride, b-byColumn.stride+1
		}
	}
}
