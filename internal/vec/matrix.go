package vec

import (
	"slices"
	"unsafe"

	"github.com/memweir/memweir/internal/flat"
)

// blockRows bounds what an append copies, and is long enough for a scan to stream.
const blockRows = 256

// Matrix is an immutable list of labelled vectors, safe for concurrent use. The zero value is
// empty and takes its dimension from the first row appended.
type Matrix struct {
	dim  int
	full []*block // blockRows rows each, shared with every matrix derived from this one
	tail block    // fewer than blockRows rows

	frame    *frame   // fixed by the first frameBlocks blocks; nil until then
	sketches []sketch // one for each full block, once there is a frame

	file *flat.File // keeps mapped rows valid; nil if there are none
}

// Row is one quantized vector and the label that a search returns for it.
type Row struct {
	Label  int64
	Vector []int16
}

type block struct {
	labels []int64
	values []int16
}

// Append returns m with copies of rows added. m stays valid and may be appended to again. It
// copies at most one block of m, and a few words per block when a block fills. It panics if a
// row's dimension is not the matrix's.
func (m Matrix) Append(rows []Row) Matrix {
	if m.Len() == 0 && len(rows) > 0 {
		m.dim = len(rows[0].Vector)
	}
	m.full = slices.Clip(m.full) // a sibling may own the spare capacity
	for len(rows) > 0 {
		n := min(len(rows), blockRows-len(m.tail.labels))
		m.tail, rows = m.tail.with(rows[:n], m.dim), rows[n:]
		if filled := m.tail; len(filled.labels) == blockRows {
			m.full, m.tail = append(m.full, &filled), block{}
		}
	}
	return m.sketched()
}

// sketched returns m with the sketches that it lacks.
func (m Matrix) sketched() Matrix {
	if len(m.full) < frameBlocks || m.dim < sketchDims {
		return m
	}
	if m.frame == nil {
		m.frame = newFrame(commonDirection(m.full[:frameBlocks], m.dim))
	}
	m.sketches = slices.Clip(m.sketches)
	for _, b := range m.full[len(m.sketches):] {
		m.sketches = append(m.sketches, m.frame.sketch(b))
	}
	return m
}

// with returns a copy of b followed by rows. Grow, unlike make, reports the allocator's true size as capacity.
func (b block) with(rows []Row, dim int) block {
	n := len(b.labels) + len(rows)
	out := block{
		labels: append(slices.Grow([]int64(nil), n), b.labels...),
		values: append(slices.Grow([]int16(nil), n*dim), b.values...),
	}
	for _, row := range rows {
		mustMatch(len(row.Vector), dim)
		out.labels = append(out.labels, row.Label)
		out.values = append(out.values, row.Vector...)
	}
	return out
}

// Len returns the number of rows.
func (m Matrix) Len() int { return len(m.full)*blockRows + len(m.tail.labels) }

// Dim returns the length of each vector, or 0 for an empty matrix.
func (m Matrix) Dim() int { return m.dim }

// Bytes returns the memory that m keeps alive, on the heap or mapped, including blocks it shares.
func (m Matrix) Bytes() int64 {
	total := m.tail.bytes() + int64(cap(m.full))*int64(unsafe.Sizeof(&m.tail))
	if len(m.full) > 0 {
		total += int64(len(m.full)) * (m.full[0].bytes() + int64(unsafe.Sizeof(m.tail)))
	}
	if len(m.sketches) > 0 {
		total += int64(len(m.sketches))*int64(cap(m.sketches[0])) + int64(cap(m.sketches))*int64(unsafe.Sizeof(sketch{}))
	}
	return total
}

func (b block) bytes() int64 { return 8*int64(cap(b.labels)) + 2*int64(cap(b.values)) }

// Vector returns a row's vector. Callers share it and must not modify it.
func (m Matrix) Vector(row int) []int16 { return m.vector(row) }

// Label returns a row's label.
func (m Matrix) Label(row int) int64 { return m.label(row) }

// vector and label save a search from copying m for each row.
func (m *Matrix) vector(row int) []int16 {
	start := row % blockRows * m.dim
	return slices.Clip(m.block(row / blockRows).values)[start : start+m.dim : start+m.dim]
}

func (m *Matrix) label(row int) int64 { return m.block(row / blockRows).labels[row%blockRows] }

// block returns the i-th block; the tail comes last.
func (m *Matrix) block(i int) *block {
	if i == len(m.full) {
		return &m.tail
	}
	return m.full[i]
}
