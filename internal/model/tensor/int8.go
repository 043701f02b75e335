package tensor

import (
	"math"
	"unsafe"
)

// A few of a transformer's activations are many times larger than the rest, which would leave those
// few of int8's levels. So each block of inputs and of weights first goes through a Hadamard transform.
// That spreads an outlier over its block, and changes a dot product only by the factor blockSize.
const (
	blockSize = 64
	wordBytes = 4 // in the place of one float32
)

// A byteRange says how values become bytes: as zero plus an integer of at most limit in magnitude, modulo 256.
type byteRange struct {
	limit float32
	zero  int8
}

var signed = byteRange{limit: math.MaxInt8}

// ResizeToQuantize gives g the shape in which Quantize puts src.
func (g *Grid) ResizeToQuantize(src Grid) { g.Resize(src.rows, quantizedColumns(src.cols)) }

func quantizedColumns(cols int) int { return ceilDiv(cols, blockSize)*blockSize/wordBytes + 1 }

// A Quantizer is the memory for quantizing. The zero value is ready.
type Quantizer struct{ rotated []float32 }

// Quantize sets each row of dst to the same row of src, in the form that a quantized Linear takes:
// a byte for each value, and then the row's step, which is what one unit is worth.
func (q *Quantizer) Quantize(dst, src Grid) { q.quantize(dst, src, active.inputRange()) }

func (q *Quantizer) quantize(dst, src Grid, to byteRange) {
	const leastPeak = 1e-20 // keeps the factor finite
	mustMatch(dst.rows, src.rows)
	mustMatch(dst.cols, quantizedColumns(src.cols))
	words := dst.cols - 1
	q.rotated = resized(q.rotated, words*wordBytes)
	for i := range src.rows {
		in, out := src.Row(i), dst.Row(i)
		if len(in) < len(q.rotated) {
			clear(q.rotated[copy(q.rotated, in):])
			in = q.rotated
		}
		peak := max(active.rotate(q.rotated, in), leastPeak)
		active.round(asBytes(out[:words]), q.rotated, to.limit/peak, to.zero)
		out[words] = peak / to.limit
	}
}

func asBytes(words []float32) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordBytes)
}

// Quantized reports whether l's weights are int8.
func (l *Linear) Quantized() bool { return l.steps != nil }

// Quantize replaces l's float32 weights by int8, with a step for each output. A copy of l keeps its own.
func (l *Linear) Quantize() {
	words, padded := quantizedColumns(l.inputs)-1, len(l.bias)
	out := Linear{
		inputs: words, outputs: l.outputs, bias: l.bias,
		panels: make([]float32, padded*words), steps: make([]float32, padded), offsets: make([]int32, padded),
	}
	var q Quantizer
	var rows, bytes Grid
	rows.Resize(panelWidth, l.inputs)
	bytes.Resize(panelWidth, words+1)
	for first := 0; first < padded; first += panelWidth {
		unpack(rows, l.panel(first))
		q.quantize(bytes, rows, signed)
		active.transpose(out.panel(first), bytes.Columns(0, words))
		for j := range panelWidth {
			row := bytes.Row(j)
			out.steps[first+j], out.offsets[first+j] = row[words]/blockSize, -128*total(asBytes(row[:words]))
		}
	}
	*l = out
}

// unpack undoes transpose.
//
//go:norace
func unpack(w Grid, panel []float32) {
	for k := range w.cols {
		for j, x := range panel[k*panelWidth:][:w.rows] {
			w.data[j*w.stride+k] = x
		}
	}
}

//go:norace
func total(values []int8) (sum int32) {
	for _, v := range values {
		sum += int32(v)
	}
	return sum
}

// rotateGo sets dst to the Hadamard transform of each block of src, and returns the largest magnitude in it.
func rotateGo(dst, src []float32) (peak float32) {
	copy(dst, src)
	for span := 1; span < blockSize; span *= 2 {
		for first := 0; first < len(dst); first += 2 * span {
			for i := first; i < first+span; i++ {
				dst[i], dst[i+span] = dst[i]+dst[i+span], dst[i]-dst[i+span]
			}
		}
	}
	for _, x := range dst {
		peak = max(peak, x, -x)
	}
	return peak
}

func roundGo(dst []int8, src []float32, factor float32, zero int8) {
	for i, x := range src {
		dst[i] = int8(math.RoundToEven(float64(x*factor))) + zero
	}
}

// multiplyInt8Go computes a tile one panel wide, from signed inputs.
func multiplyInt8Go(t *tile) {
	weights := asBytes(t.panels[:t.inputs*panelWidth])
	for i := range t.rows {
		src := t.src[i*t.srcStride:][:t.inputs+1]
		var sums [panelWidth]int32
		for k := range t.inputs {
			x, line := asBytes(src[k:k+1]), (*[panelWidth * wordBytes]int8)(weights[k*panelWidth*wordBytes:])
			x0, x1, x2, x3 := int32(x[0]), int32(x[1]), int32(x[2]), int32(x[3])
			for j := range sums {
				sums[j] += x0*int32(line[4*j]) + x1*int32(line[4*j+1]) + x2*int32(line[4*j+2]) + x3*int32(line[4*j+3])
			}
		}
		for j, sum := range sums {
			t.dst[i*t.dstStride+j] = float32(sum)*(src[t.inputs]*t.steps[j]) + t.bias[j]
		}
	}
}
