package tensor

import (
	"fmt"

	"github.com/memweir/memweir/internal/model/codec"
)

// lineFloats is the number of float32 in a cache line.
const lineFloats = 16

// Grid is a row-major float32 matrix, or a view of part of one. The zero value is empty.
type Grid struct {
	rows, cols int
	stride     int // floats from one row to the next
	data       []float32
}

// GridOf views data as rows of cols values.
func GridOf(data []float32, cols int) Grid {
	return Grid{rows: len(data) / cols, cols: cols, stride: cols, data: data}
}

// Resize gives g a new shape and arbitrary contents, reusing its memory if that is enough.
func (g *Grid) Resize(rows, cols int) {
	// Rows an odd number of cache lines apart do not evict each other.
	stride := (ceilDiv(cols, lineFloats) | 1) * lineFloats
	*g = Grid{rows: rows, cols: cols, stride: stride, data: resized(g.data, rows*stride)}
}

// Row returns a view of row i.
func (g Grid) Row(i int) []float32 { return g.data[i*g.stride:][:g.cols:g.cols] }

// Rows returns a view of the n rows that start at first.
func (g Grid) Rows(first, n int) Grid {
	mustFit(first, n, g.rows)
	g.rows, g.data = n, g.data[min(first*g.stride, len(g.data)):]
	return g
}

// Columns returns a view of the n columns that start at first.
func (g Grid) Columns(first, n int) Grid {
	mustFit(first, n, g.cols)
	g.cols, g.data = n, g.data[min(first, len(g.data)):]
	return g
}

// Part returns a view of one of several disjoint runs of rows.
func (g Grid) Part(part, parts int) Grid {
	first := g.rows * part / parts
	return g.Rows(first, g.rows*(part+1)/parts-first)
}

// Transfer writes or reads g.
func (g *Grid) Transfer(c *codec.Codec) {
	codec.Value(c, &g.rows)
	codec.Value(c, &g.cols)
	codec.Value(c, &g.stride)
	codec.Array(c, &g.data)
}

func mustMatch(got, want int) {
	if got != want {
		panic(fmt.Sprintf("tensor: a size is %d, not %d", got, want))
	}
}

// mustFit keeps views inside their grid, which the assembly relies on.
func mustFit(first, n, size int) {
	if first < 0 || n < 0 || first+n > size {
		panic("tensor: view outside its grid")
	}
}

func resized(s []float32, n int) []float32 {
	if cap(s) < n {
		return make([]float32, n)
	}
	return s[:n]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
