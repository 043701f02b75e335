package vec

import (
	"encoding/binary"
	"math"
)

const (
	// A matrix with fewer full blocks or dimensions has no sketches: scanning it costs little.
	frameBlocks = 16
	sketchDims  = 64

	groupRows   = 32 // a kernel takes this many rows at once, with a byte for each
	blockGroups = blockRows / groupRows
	stripeDims  = 16 // and this many coordinates: two bytes of each row

	factorBytes = 4 * groupRows
)

// A sketch is a coarse copy of a full block, about a fourteenth of its size. For each group of rows it holds:
//
//   - each row's length along the frame's axis, as a float32;
//   - each row's scale, which is what a sign stands for, as a float32;
//   - for each eight coordinates of the rotated rest, a byte of signs for each row, at signPlace.
//
// This is the estimator of RaBitQ, laid out for look-ups by byte shuffles.
type sketch []byte

// signPlace interleaves the halves of a group, so that the low and the high bytes of 16-bit lanes are each in order.
func signPlace(row int) int { return row%(groupRows/2)*2 + row/(groupRows/2) }

func groupBytes(width int) int { return 2*factorBytes + width/8*groupRows }

func (f *frame) sketch(b *block) sketch {
	size := groupBytes(f.width())
	s := append(sketch(nil), make([]byte, blockGroups*size)...) // append, unlike make, reports the allocator's true size
	rest, dim := make([]float32, f.width()), len(f.axis)
	for row := range blockRows {
		group, member := s[row/groupRows*size:][:size], row%groupRows
		along := f.split(rest, b.values[row*dim:][:dim])
		scale := encodeSigns(group[2*factorBytes+signPlace(member):], rest)
		binary.LittleEndian.PutUint32(group[4*member:], math.Float32bits(along))
		binary.LittleEndian.PutUint32(group[factorBytes+4*member:], math.Float32bits(scale))
	}
	return s
}

// encodeSigns sets a bit for each negative value, in every groupRows-th byte. The scale leaves the
// error at right angles to the row, so that estimates are unbiased even for queries close to it.
func encodeSigns(signs []byte, rest []float32) (scale float32) {
	var total float32
	for i := range len(rest) / 8 {
		var bits uint32
		var sum float32
		for j, x := range (*[8]float32)(rest[8*i:]) {
			bits |= math.Float32bits(x) >> 31 << j
			sum += abs(x)
		}
		signs[i*groupRows] = byte(bits)
		total += sum
	}
	if total == 0 {
		return 0
	}
	return squaredLength(rest) / total
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

const (
	// A row's ceiling is its estimated dot product plus this many standard errors.
	margin = 2.5
	// signError is a coordinate's standard error, in scales, if coordinates are normal: √(1 - 2/π).
	signError = 0.603
	// A table's entries run from 0 to twice this, so that the four of a stripe add up within a byte.
	tableMiddle = 31
)

// A table gives, for each pattern of four signs, their dot product with four coordinates of a query, in steps.
type table [16]uint8

// A probe is a query prepared for sketches. With sum the total of a row's table entries, its ceiling in bands is
//
//	(sum*step + bias)*scale + along*weight + bands/2
type probe struct {
	tables             []table
	step, bias, weight float32
}

func (f *frame) probe(query []int16) *probe {
	rest := make([]float32, f.width())
	along := f.split(rest, query)
	tables := make([]table, len(rest)/4)
	largest := float32(1)
	for i := range tables {
		x := rest[4*i:]
		largest = max(largest, abs(x[0])+abs(x[1])+abs(x[2])+abs(x[3]))
	}
	middle := min(tableMiddle, math.MaxInt16/len(tables)) // a sum has 16 bits
	step := largest / float32(middle)
	for i := range tables {
		x := rest[4*i:]
		a, b, c, d := x[0]/step, x[1]/step, x[2]/step, x[3]/step
		low, high := [4]float32{a + b, b - a, a - b, -a - b}, [4]float32{c + d, d - c, c - d, -c - d}
		for signs := range tables[i] {
			tables[i][signs] = uint8(low[signs%4] + high[signs/4] + (float32(middle) + 0.5))
		}
	}
	bias := float32(margin*signError*sqrt(squaredLength(rest))) - float32(step*float32(middle*len(tables)))
	return &probe{tables, step / bandWidth, bias / bandWidth, along / bandWidth}
}

// sketchBandsGo sets the band of each row's ceiling.
func sketchBandsGo(out *blockBands, p *probe, s sketch) {
	size := len(s) / blockGroups
	for g := range blockGroups {
		group := s[g*size:][:size]
		var sums [groupRows]uint16
		for i := range len(p.tables) / 2 {
			low, high := &p.tables[2*i], &p.tables[2*i+1]
			for place, signs := range (*[groupRows]byte)(group[2*factorBytes+i*groupRows:]) {
				sums[place] += uint16(low[signs%16] + high[signs/16])
			}
		}
		out.tops[g] = 0
		for member := range groupRows {
			along := math.Float32frombits(binary.LittleEndian.Uint32(group[4*member:]))
			scale := math.Float32frombits(binary.LittleEndian.Uint32(group[factorBytes+4*member:]))
			perScale := float32(float32(sums[signPlace(member)])*p.step) + p.bias
			ceiling := float32(perScale*scale) + float32(along*p.weight) + bands/2
			out.set(g*groupRows+member, uint16(max(1, min(bands-1, ceiling))))
		}
	}
}
