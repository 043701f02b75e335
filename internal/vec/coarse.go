package vec

import (
	"slices"
	"sync"
)

const (
	// Ceilings are sorted into bands of equal width, which cover the cosines from -1 to 1. Band 0 is for rows that take no part.
	bands     = 2048
	bandWidth = 1 << 31 / bands

	// sketchCost is about how many rows are scored exactly in the time that a block's sketch takes.
	sketchCost = 10
	// prefetchRows is how many vectors are on their way from memory while one is scored.
	prefetchRows = 4
)

func bandOf(dot int32) uint16 {
	return uint16(max(1, (int64(clampDot(dot))+bands/2*bandWidth)/bandWidth))
}

// blockBands holds a band for each row of a block, and the highest of each group.
type blockBands struct {
	rows [blockRows]uint16
	tops [blockGroups]uint16
}

func (b *blockBands) set(row int, band uint16) {
	b.rows[row] = band
	b.tops[row/groupRows] = max(b.tops[row/groupRows], band)
}

// A ranking orders rows by their ceilings, and does so only as far as a search gets. Each group
// is listed under the highest band among its rows that have not been visited.
type ranking struct {
	first  [bands]uint32 // a link is a group's number among those of blocks, plus one; zero ends a list
	blocks []rankedBlock
}

type rankedBlock struct {
	blockBands
	next  [blockGroups]uint32
	index int // in the matrix
}

var rankings = sync.Pool{New: func() any { return new(ranking) }}

// add returns the bands of a further block, which hold anything.
func (r *ranking) add(index int) *blockBands {
	r.blocks = slices.Grow(r.blocks, 1)[:len(r.blocks)+1]
	b := &r.blocks[len(r.blocks)-1]
	b.index = index
	return &b.blockBands
}

// rankAll ranks every row: by its sketch if there is one and p is not nil, and else exactly.
func (r *ranking) rankAll(m *Matrix, query []int16, p *probe) {
	for i := range len(m.full) + 1 {
		out := r.add(i)
		if p != nil && i < len(m.sketches) {
			sketchBands(out, p, m.sketches[i])
			continue
		}
		var buffer [blockRows]int32
		b := m.block(i)
		scores := buffer[:len(b.labels)]
		dots(scores, query, b.values)
		*out = blockBands{}
		for row, dot := range scores {
			out.set(row, bandOf(dot))
		}
	}
}

// rankAmong is rankAll for the given rows. It uses a block's sketch only if enough of them are in that block.
func (r *ranking) rankAmong(m *Matrix, rows []int32, query []int16, p *probe) {
	for len(rows) > 0 {
		i := int(rows[0]) / blockRows
		n, _ := slices.BinarySearch(rows[:min(len(rows), blockRows)], int32((i+1)*blockRows))
		out := r.add(i)
		*out = blockBands{}
		if p != nil && i < len(m.sketches) && n >= sketchCost {
			var all blockBands
			sketchBands(&all, p, m.sketches[i])
			for _, row := range rows[:n] {
				out.set(int(uint32(row)%blockRows), all.rows[uint32(row)%blockRows])
			}
		} else {
			for j, row := range rows[:n] {
				if j+prefetchRows < len(rows) {
					prefetch(m.vector(int(rows[j+prefetchRows])))
				}
				out.set(int(row)%blockRows, bandOf(m.dot(int(row), query)))
			}
		}
		rows = rows[n:]
	}
}

// visit gives s the rows in falling order of their bands, until no band reaches its bar.
func (r *ranking) visit(s *search) {
	clear(r.first[:])
	for i := range r.blocks {
		b := &r.blocks[i]
		for g, top := range b.tops {
			b.next[g], r.first[top] = r.first[top], uint32(i*blockGroups+g+1)
		}
	}
	// The band to spare covers rounding, for rows whose error is next to nothing.
	for band := uint16(bands - 1); band > 0 && (int64(band)+2-bands/2)*bandWidth > int64(s.best.bar); band-- {
		for link := r.first[band]; link != 0; {
			b, g := &r.blocks[(link-1)/blockGroups], int(link-1)%blockGroups
			drop := -band // differences wrap around, so the greatest is that of the next lower band
			for member, own := range (*[groupRows]uint16)(b.rows[g*groupRows:]) {
				if drop = max(drop, own-band); own == band {
					s.consider(b.index*blockRows + g*groupRows + member)
				}
			}
			lower := &r.first[band+drop]
			link, b.next[g], *lower = b.next[g], *lower, link
		}
	}
}
