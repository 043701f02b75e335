package vec

import (
	"math"
	"slices"
	"sync"
)

const (
	// A row's ceiling is its estimated dot product plus this many standard errors.
	margin = 3

	// Ceilings are sorted into bands of equal width, which cover the cosines from -1 to 1.
	bands     = 2048
	bandWidth = 1 << 31 / bands
)

// A probe is a query prepared for sketches.
type probe struct {
	rounded []int8
	middle  float32    // the sum that a row of codeMiddle would give
	weights rowFactors // of each factor in a ceiling, in bands
}

func (f *frame) probe(query []int16) probe {
	rest := make([]float32, f.width())
	along := f.split(rest, query)
	step := max(slices.Max(rest), -slices.Min(rest), 1) / math.MaxInt8
	p := probe{
		rounded: make([]int8, len(rest)),
		weights: rowFactors{along / bandWidth, step / bandWidth, margin * sqrt(squaredLength(rest)) / bandWidth},
	}
	for j, x := range rest {
		p.rounded[j] = int8(math.Round(float64(x / step)))
		p.middle += float32(codeMiddle * float32(p.rounded[j]))
	}
	return p
}

// A ranking lists the rows of each band. Links are row numbers plus one, and zero ends a list.
type ranking struct {
	first [bands]uint32
	next  [][blockRows]uint32
}

var rankings = sync.Pool{New: func() any { return new(ranking) }}

func (r *ranking) fill(sketches []sketch, p probe) {
	clear(r.first[:])
	r.next = slices.Grow(r.next[:0], len(sketches))[:len(sketches)]
	for i, s := range sketches {
		var sums [blockRows]int32
		addCodeDots(&sums, p.rounded, s.codes)
		p.toBands(&sums, s.rows)
		next := &r.next[i]
		for row, band := range &sums {
			first := &r.first[uint32(band)%bands]
			next[row], *first = *first, uint32(i*blockRows+row+1)
		}
	}
}

// toBands replaces each row's sum by the band of its ceiling.
func (p *probe) toBands(sums *[blockRows]int32, rows *[blockRows]rowFactors) {
	w, middle := p.weights, p.middle
	for row := range rows {
		f := &rows[row]
		ceiling := float32((float32(sums[row])-middle)*f.scale*w.scale) + float32(f.along*w.along) + float32(f.noise*w.noise)
		sums[row] = max(0, min(bands-1, int32(ceiling+bands/2)))
	}
}

// searchSketches offers the rows of the full blocks to best in falling order of their ceilings,
// until no ceiling reaches the bar. accept goes first, as it costs less than fetching a vector.
func (m Matrix) searchSketches(best *topLabels, query []int16, accept func(label int64) bool) {
	r := rankings.Get().(*ranking)
	defer rankings.Put(r)
	r.fill(m.sketches, m.frame.probe(query))
	var dot [1]int32
	// The band to spare covers rounding, for rows whose noise is next to nothing.
	for band := bands - 1; band >= 0 && int64(band+2-bands/2)*bandWidth > int64(best.bar); band-- {
		for link := r.first[band]; link != 0; {
			i, row := (link-1)/blockRows, int((link-1)%blockRows)
			link = r.next[i][row]
			if b := m.full[i]; accept == nil || accept(b.labels[row]) {
				dots(dot[:], query, b.values[row*m.dim:][:m.dim])
				best.offer(candidate{b.labels[row], clampDot(dot[0])}, nil)
			}
		}
	}
}
