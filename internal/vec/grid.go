package vec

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

// mustFit keeps views inside their grid, which the assembly relies on.
func mustFit(first, n, size int) {
	if first < 0 || n < 0 || first+n > size {
		panic("vec: view outside its grid")
	}
}

func resized(s []float32, n int) []float32 {
	if cap(s) < n {
		return make([]float32, n)
	}
	return s[:n]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
