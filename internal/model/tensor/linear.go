package tensor

import "github.com/memweir/memweir/internal/model/codec"

const (
	panelWidth = lineFloats     // outputs whose weights for one input lie side by side
	groupWidth = 2 * panelWidth // the widest tile; outputs are padded to a multiple of it
	tallest    = 12             // the most rows in a tile
	passRows   = 96             // rows multiplied in one pass over the weights, so that they stay in the L2 cache
)

// Linear is the map x -> xW + bias, with W packed in the order in which the kernels read it:
// panel by panel, and within a panel input by input. Setting it again reuses its memory. Once
// set, it is safe for concurrent use.
type Linear struct {
	inputs, outputs int
	panels          []float32
	bias            []float32

	// Once quantized, an input and a weight are four bytes in the place of one float32, and each output has these.
	steps   []float32 // what one unit of its sum is worth
	offsets []int32   // -128 times the sum of its weights, which corrects for unsigned inputs
}

// Transfer writes or reads l.
func (l *Linear) Transfer(c *codec.Codec) {
	codec.Value(c, &l.inputs)
	codec.Value(c, &l.outputs)
	codec.Array(c, &l.panels)
	codec.Array(c, &l.bias)
	codec.Array(c, &l.steps)
	codec.Array(c, &l.offsets)
}

// SetRows takes each output's weights from one row of w, as PyTorch stores them. A nil bias is zero.
func (l *Linear) SetRows(w Grid, bias []float32) {
	l.reset(w.cols, w.rows, bias)
	for first := 0; first < l.outputs; first += panelWidth {
		active.transpose(l.panel(first), w.Rows(first, min(panelWidth, l.outputs-first)))
	}
}

// transposeGo writes the rows of w down the columns of a panel. The race detector is kept out
// because it makes loading a model several times slower.
//
//go:norace
func transposeGo(panel []float32, w Grid) {
	for k := range w.cols {
		line, at := panel[k*panelWidth:][:w.rows], k
		for j := range line {
			line[j] = w.data[at]
			at += w.stride
		}
	}
}

// SetColumns takes each output's weights from one column of w, with no bias.
func (l *Linear) SetColumns(w Grid) {
	l.reset(w.rows, w.cols, nil)
	for first := 0; first < l.outputs; first += panelWidth {
		panel, n := l.panel(first), min(panelWidth, l.outputs-first)
		for k := range l.inputs {
			if line := w.data[k*w.stride+first:]; n == panelWidth {
				whole := [panelWidth]float32(line) // copied without a call
				*(*[panelWidth]float32)(panel[k*panelWidth:]) = whole
			} else {
				copy(panel[k*panelWidth:], line[:n])
			}
		}
	}
}

func (l *Linear) reset(inputs, outputs int, bias []float32) {
	padded := ceilDiv(outputs, groupWidth) * groupWidth
	*l = Linear{inputs: inputs, outputs: outputs, panels: resized(l.panels, padded*inputs), bias: resized(l.bias, padded)}
	clear(l.panels[outputs/panelWidth*panelWidth*inputs:])
	clear(l.bias)
	if bias != nil {
		mustMatch(len(bias), outputs)
		copy(l.bias, bias)
	}
}

// panel returns the weights from output first on.
func (l *Linear) panel(first int) []float32 { return l.panels[first*l.inputs:] }

// Apply sets each row of dst to the image of the same row of src, which must not overlap it. A
// row's result does not depend on the other rows, to the last bit. If l is quantized, so must src be.
func (l *Linear) Apply(dst, src Grid) { l.ApplyPart(dst, src, 0, 1) }

// ApplyPart does one of several disjoint parts of Apply, and returns the columns of dst that it set.
func (l *Linear) ApplyPart(dst, src Grid, part, parts int) Grid {
	if l.Quantized() {
		mustMatch(src.cols, l.inputs+1)
	} else {
		mustMatch(src.cols, l.inputs)
	}
	mustMatch(dst.cols, l.outputs)
	mustMatch(dst.rows, src.rows)
	groups := ceilDiv(l.outputs, groupWidth)
	from, to := groups*part/parts*groupWidth, min(groups*(part+1)/parts*groupWidth, l.outputs)
	height, _ := active.tileShape(l.Quantized())
	for row, passes := 0, ceilDiv(src.rows, passRows); passes > 0; passes-- {
		n := min(src.rows-row, ceilDiv(src.rows-row, passes*height)*height)
		l.pass(dst.Rows(row, n), src.Rows(row, n), from, to)
		row += n
	}
	return dst.Columns(from, to-from)
}

// ApplyInBand is Apply for a src of 2n-1 rows, where n is the number of outputs. For output j it sets only
// the n rows from j on, or from n-1-j on if reversed, and some next to those.
func (l *Linear) ApplyInBand(dst, src Grid, reversed bool) {
	n, groups := l.outputs, ceilDiv(l.outputs, groupWidth)
	for group := range groups {
		first := group * groupWidth
		columns := min(groupWidth, n-first)
		if reversed {
			first = n - first - columns
		}
		l.ApplyPart(dst.Rows(first, n+columns-1), src.Rows(first, n+columns-1), group, groups)
	}
}

// tile is the part of a product that a kernel holds in registers. The kernel always writes its full width.
type tile struct {
	dst, src, panels, bias []float32
	steps                  []float32 // nil for float32
	offsets                []int32
	dstStride, srcStride   int
	rows, inputs           int
	// At each input the kernel prefetches at panels plus ahead bytes, then adds aheadStep. So the
	// tiles of a strip share the work of fetching the next strip's weights from memory.
	ahead, aheadStep int
}

func (t *tile) multiply() {
	if t.steps != nil {
		active.multiplyInt8(t)
	} else {
		active.multiply(t)
	}
}

// pass computes a range of outputs in strips one tile wide, each in tiles of even height.
func (l *Linear) pass(dst, src Grid, from, to int) {
	height, width := active.tileShape(l.Quantized())
	tiles, lineBytes := ceilDiv(src.rows, height), wordBytes*width
	low, higher := src.rows/tiles, src.rows%tiles // that many tiles have a row more
	t := tile{inputs: l.inputs, srcStride: src.stride, dstStride: dst.stride, aheadStep: ceilDiv(lineBytes, tiles)}
	for first := from; first < to; first += width {
		t.panels, t.bias, t.ahead = l.panel(first), l.bias[first:], l.inputs*lineBytes
		if first+width >= to {
			t.ahead, t.aheadStep = 0, 0 // what follows is for another thread
		}
		if l.Quantized() {
			t.steps, t.offsets = l.steps[first:], l.offsets[first:]
		}
		for i, row := 0, 0; i < tiles; i++ {
			if t.rows = low; i < higher {
				t.rows++
			}
			t.src, t.dst = src.data[row*src.stride:], dst.data[row*dst.stride+first:]
			if first+width <= to {
				t.multiply()
			} else {
				t.multiplyNarrow(to - first)
			}
			row += t.rows
			t.ahead += t.inputs * t.aheadStep
		}
	}
}

// multiplyNarrow computes a tile of which only the first columns are wanted.
func (t *tile) multiplyNarrow(columns int) {
	var whole [tallest * groupWidth]float32
	wide := *t
	wide.dst, wide.dstStride = whole[:], groupWidth
	wide.multiply()
	for i := range t.rows {
		copy(t.dst[i*t.dstStride:][:columns], whole[i*groupWidth:])
	}
}

// multiplyGo computes a tile one panel wide, eight outputs at a time so that the sums stay in registers.
func multiplyGo(t *tile) {
	for i := range t.rows {
		src, dst := t.src[i*t.srcStride:][:t.inputs], t.dst[i*t.dstStride:]
		for j := 0; j < panelWidth; j += 8 {
			b := (*[8]float32)(t.bias[j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]
			for k, x := range src {
				w := (*[8]float32)(t.panels[k*panelWidth+j:])
				s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
				s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
			}
			*(*[8]float32)(dst[j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}
