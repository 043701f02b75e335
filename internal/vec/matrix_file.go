package vec

import (
	"slices"

	"github.com/memweir/memweir/internal/flat"
)

// Put writes m for NextMatrix.
func (m Matrix) Put(w *flat.Writer) {
	flat.PutValue(w, int64(m.dim))
	flat.Put[int64](w, nil)
	for i := range len(m.full) + 1 {
		flat.Append(w, m.block(i).labels)
	}
	flat.Put[int16](w, nil)
	for i := range len(m.full) + 1 {
		flat.Append(w, m.block(i).values)
	}
	flat.Put[int16](w, nil)
	if m.frame != nil {
		flat.Append(w, m.frame.axis)
	}
	flat.Put[byte](w, nil)
	for _, s := range m.sketches {
		flat.Append(w, s)
	}
}

// NextMatrix returns the matrix that Put wrote. Its rows and sketches stay in the file, and none is read.
func NextMatrix(r *flat.Reader) Matrix {
	m := Matrix{dim: int(flat.NextValue[int64](r)), file: r.File}
	labels, values := flat.Next[int64](r), flat.Next[int16](r)
	axis, sketches := flat.Next[int16](r), flat.Next[byte](r)
	blocks, size := make([]block, len(labels)/blockRows), blockRows*m.dim
	m.full = make([]*block, len(blocks))
	for i := range blocks {
		blocks[i] = block{labels[:blockRows:blockRows], values[:size:size]}
		m.full[i], labels, values = &blocks[i], labels[blockRows:], values[size:]
	}
	m.tail = block{labels, values}
	if len(axis) > 0 {
		m.frame = newFrame(axis)
		m.sketches = slices.AppendSeq(make([]sketch, 0, len(blocks)), slices.Chunk(sketch(sketches), len(sketches)/len(blocks)))
	}
	return m
}
