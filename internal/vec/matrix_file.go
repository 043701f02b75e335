package vec

import "github.com/memweir/memweir/internal/flat"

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
	flat.Put[stripe](w, nil)
	for _, s := range m.sketches {
		flat.Append(w, s.codes)
	}
	flat.Put[rowFactors](w, nil)
	for _, s := range m.sketches {
		flat.Append(w, s.rows[:])
	}
}

// NextMatrix returns the matrix that Put wrote. Its rows stay in the file, which Bytes counts.
func NextMatrix(r *flat.Reader) Matrix {
	m := Matrix{dim: int(flat.NextValue[int64](r)), file: r.File}
	labels, values := flat.Next[int64](r), flat.Next[int16](r)
	codes, factors := flat.Next[stripe](r), flat.Next[[blockRows]rowFactors](r)
	for ; len(labels) >= blockRows; labels, values = labels[blockRows:], values[blockRows*m.dim:] {
		m.full = append(m.full, &block{labels[:blockRows:blockRows], values[: blockRows*m.dim : blockRows*m.dim]})
	}
	m.tail = block{labels, values}
	if len(factors) > 0 {
		m.frame = newFrame(m.full[:frameBlocks], m.dim)
	}
	for i := range factors {
		stripes := len(codes) / len(factors)
		m.sketches = append(m.sketches, sketch{codes[i*stripes:][:stripes:stripes], &factors[i]})
	}
	return m
}
