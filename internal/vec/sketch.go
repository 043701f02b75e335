package vec

import (
	"math/bits"
	"unsafe"
)

const (
	// A matrix with fewer full blocks or dimensions has no sketches: scanning it costs little.
	frameBlocks = 16
	sketchDims  = 64

	stripeDims = 16
	codeMiddle = 1.5 // codes run from 0 to 3, and stand for their distance from this
)

// A stripe holds the 2-bit codes of 16 coordinates for each row of a block.
type stripe [blockRows]uint32

// codeShift places coordinate j in its word, so that one shift and mask gives four neighbours as bytes.
func codeShift(j int) int { return j%4*8 + j/4*2 }

// A sketch is a coarse copy of a full block, about an eighth of its size.
type sketch struct {
	codes []stripe
	rows  *[blockRows]rowFactors
}

// rowFactors turn a row's codes into an estimate of its dot product with a query.
type rowFactors struct {
	along float32 // the row's length along the frame's axis
	scale float32 // what one step of a code stands for
	noise float32 // the root mean square error of a coordinate
}

func (f *frame) sketch(b *block) sketch {
	s := sketch{make([]stripe, f.width()/stripeDims), new([blockRows]rowFactors)}
	rest, dim := make([]float32, f.width()), len(f.axis)
	for row := range s.rows {
		s.rows[row].along = f.split(rest, b.values[row*dim:][:dim])
		s.encode(row, rest)
	}
	return s
}

// encode rounds rest in steps of its standard deviation, the best for four levels of a normal
// variable. The scale leaves the error at right angles to the row, so that estimates are unbiased
// even for queries close to it.
func (s sketch) encode(row int, rest []float32) {
	squares, n := squaredLength(rest), float32(len(rest))
	if squares == 0 {
		return
	}
	perStep, inner := sqrt(n/squares), 0
	var overlap float32
	for i := range s.codes {
		var word uint32
		for j := 0; j < stripeDims; j += 4 {
			x := (*[4]float32)(rest[i*stripeDims+j:])
			a, b, c, d := code(x[0]*perStep), code(x[1]*perStep), code(x[2]*perStep), code(x[3]*perStep)
			word |= uint32(a|b<<8|c<<16|d<<24) << (j / 2)
			overlap += (timesCode(x[0], a) + timesCode(x[1], b)) + (timesCode(x[2], c) + timesCode(x[3], d))
		}
		s.codes[i][row] = word
		inner += bits.OnesCount32((word ^ word>>1) & 0x55555555) // the codes 1 and 2
	}
	levelSquares := float32(9*len(rest)-8*inner) / 4
	scale := squares / overlap
	s.rows[row].scale = scale
	s.rows[row].noise = sqrt(max(0, float32(scale*scale*levelSquares)-squares) / n)
}

func code(steps float32) int32 { return max(0, min(3, int32(float32(steps)+2))) }

func timesCode(x float32, code int32) float32 { return float32(x * (float32(code) - codeMiddle)) }

func (s sketch) bytes() int64 {
	return int64(cap(s.codes))*int64(unsafe.Sizeof(stripe{})) + int64(unsafe.Sizeof(*s.rows))
}

// addCodeDotsGo adds to each row's sum the dot product of query and its codes.
func addCodeDotsGo(sums *[blockRows]int32, query []int8, codes []stripe) {
	for i := range codes {
		var table [4][256]int32 // for each byte of a word, what each of its values adds
		for j, q := range query[i*stripeDims:][:stripeDims] {
			part, step := &table[codeShift(j)/8], 1<<(codeShift(j)%8)
			for value := step; value < 4*step; value++ {
				part[value] = part[value-step] + int32(q)
			}
		}
		for row, w := range &codes[i] {
			sums[row] += table[0][byte(w)] + table[1][byte(w>>8)] + table[2][byte(w>>16)] + table[3][w>>24]
		}
	}
}
