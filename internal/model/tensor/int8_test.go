package tensor

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func quantized(src Grid, to byteRange) (dst Grid) {
	dst.ResizeToQuantize(src)
	new(Quantizer).quantize(dst, src, to)
	return dst
}

func withPlainKernels(do func()) {
	defer func(k kernels) { active = k }(active)
	active = plain
	do()
}

func TestQuantizeEqualsThePlainTwin(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		scale := rapid.SampledFrom([]float64{0, 1e-30, 1, 1e6}).Draw(t, "scale")
		src, to := randomGrid(drawRand(t), 1, rapid.IntRange(1, 4*blockSize).Draw(t, "cols"), scale), active.inputRange()
		got := asBytes(quantized(src, to).Row(0))
		withPlainKernels(func() {
			if want := asBytes(quantized(src, to).Row(0)); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
	})
}

func TestInt8ProductEqualsThePlainTwin(t *testing.T) {
	checkEveryKernel(t, func(t *rapid.T) {
		r := drawRand(t)
		rows, inputs, outputs := rapid.IntRange(1, passRows+9).Draw(t, "rows"), 1+r.IntN(3*blockSize), 1+r.IntN(70)
		src, w := randomGrid(r, rows, inputs, 1), randomGrid(r, outputs, inputs, 1)
		clear(src.Row(0)[1:]) // a lone value fills its block with the largest byte
		clear(w.Row(0)[1:])
		var l Linear
		l.SetRows(w, normals(r, outputs, 1))
		l.Quantize()
		got, to := randomGrid(r, rows+2, outputs+2, 1), active.inputRange() // with a border that must not change
		want, parts := cloned(got), 1+r.IntN(3)
		for part := range parts {
			l.ApplyPart(got.Rows(1, rows).Columns(1, outputs), quantized(src, to), part, parts)
		}
		withPlainKernels(func() { l.Apply(want.Rows(1, rows).Columns(1, outputs), quantized(src, byteRange{limit: to.limit})) })
		requireClose(t, got.data, want.data, 1e-6)
	})
}

func TestInt8ProductIsCloseToFloat32DespiteAnOutlier(t *testing.T) {
	const inputs, outputs = 384, 64
	checkEveryKernel(t, func(t *rapid.T) {
		r := drawRand(t)
		src, w, outlier := randomGrid(r, 1, inputs, 1), randomGrid(r, outputs, inputs, 1), r.IntN(inputs)
		src.data[outlier] = 40
		for j := range outputs {
			w.Row(j)[outlier] = 0 // so the result depends on the small values alone
		}
		var l Linear
		l.SetRows(w, nil)
		got, want := randomGrid(r, 1, outputs, 1), randomGrid(r, 1, outputs, 1)
		l.Apply(want, src)
		l.Quantize()
		l.Apply(got, quantized(src, active.inputRange()))
		var squares float64
		for j := range outputs {
			squares += math.Pow(float64(got.data[j]-want.data[j]), 2)
		}
		// Without the rotation, it is 11.5 over the limit.
		if relative := math.Sqrt(squares / inputs / outputs); relative > 6/float64(active.inputRange().limit) {
			t.Fatalf("the relative error is %.3f", relative)
		}
	})
}
