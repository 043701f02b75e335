package tensor

import "golang.org/x/sys/cpu"

const (
	avx2 kernels = 1 + iota
	avxVNNI
	avx512
	avx512VNNI
)

const lanes = 8 // floats in an AVX2 register

var supported = detect()

func detect() []kernels {
	sets, x := []kernels{plain}, &cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return sets
	}
	for i, has := range []bool{true, x.HasAVXVNNI, x.HasAVX512F, x.HasAVX512F && x.HasAVX512VNNI} {
		if has {
			sets = append(sets, avx2+kernels(i))
		}
	}
	return sets
}

func (k kernels) tileShape(quantized bool) (height, width int) {
	switch {
	case k == avx512VNNI, k == avx512 && !quantized:
		return tallest, groupWidth
	case k == plain:
		return tallest, panelWidth
	default:
		return 6, panelWidth
	}
}

// inputRange gives the unsigned bytes that x86 multiplies. Without VNNI two products
// must fit an int16, which leaves seven bits.
func (k kernels) inputRange() byteRange {
	switch k {
	case avxVNNI, avx512VNNI:
		return byteRange{limit: 127, zero: -128}
	case avx2, avx512:
		return byteRange{limit: 63, zero: 64}
	default:
		return signed
	}
}

func (k kernels) multiply(t *tile) {
	switch k {
	case avx512, avx512VNNI:
		multiplyAVX512(t)
	case avx2, avxVNNI:
		multiplyAVX2(t)
	default:
		multiplyGo(t)
	}
}

func (k kernels) multiplyInt8(t *tile) {
	switch k {
	case avx512VNNI:
		multiplyInt8AVX512(t)
	case avxVNNI:
		multiplyInt8AVXVNNI(t)
	case avx2, avx512:
		multiplyInt8AVX2(t)
	default:
		multiplyInt8Go(t)
	}
}

func (k kernels) rotate(dst, src []float32) (peak float32) {
	if k >= avx2 {
		return rotateAVX2(dst, src)
	}
	return rotateGo(dst, src)
}

func (k kernels) round(dst []int8, src []float32, factor float32, zero int8) {
	if k >= avx2 {
		roundAVX2(dst, src, factor, zero)
		return
	}
	roundGo(dst, src, factor, zero)
}

func (k kernels) transpose(panel []float32, w Grid) {
	if k < avx2 || w.cols == 0 || w.cols%4 != 0 || w.rows < lanes {
		transposeGo(panel, w)
		return
	}
	// The second eight rows overlap the first if there are fewer than sixteen.
	last := w.rows - lanes
	transposeAVX2(panel[:w.cols*panelWidth], w.data, w.stride, w.cols)
	transposeAVX2(panel[last:], w.data[last*w.stride:], w.stride, w.cols)
}

func (k kernels) gelu(x []float32) {
	if k >= avx512 {
		whole := len(x) / lineFloats * lineFloats
		geluAVX512(x[:whole])
		if x = x[whole:]; len(x) == 0 {
			return
		}
	}
	if k >= avx2 {
		whole := len(x) / lanes * lanes
		geluAVX2(x[:whole])
		x = x[whole:]
	}
	geluGo(x)
}

func (k kernels) softmax(x []float32, scale float32) {
	switch {
	case k >= avx512:
		softmaxAVX512(x, scale)
	case k >= avx2:
		softmaxAVX2(x, scale)
	default:
		softmaxGo(x, scale)
	}
}

func (k kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	if k >= avx2 && len(x) > 0 && len(x)%(4*lanes) == 0 {
		normSumAVX2(x, delta, gain, bias, epsilon)
		return
	}
	normSumGo(x, delta, gain, bias, epsilon)
}

//go:noescape
func multiplyAVX512(t *tile)

//go:noescape
func multiplyAVX2(t *tile)

//go:noescape
func geluAVX2(x []float32)

//go:noescape
func softmaxAVX2(x []float32, scale float32)

//go:noescape
func normSumAVX2(x, delta, gain, bias []float32, epsilon float32)

//go:noescape
func multiplyInt8AVX512(t *tile)

//go:noescape
func multiplyInt8AVXVNNI(t *tile)

//go:noescape
func multiplyInt8AVX2(t *tile)

//go:noescape
func rotateAVX2(dst, src []float32) (peak float32)

//go:noescape
func roundAVX2(dst []int8, src []float32, factor float32, zero int8)

//go:noescape
func transposeAVX2(panel, rows []float32, stride, cols int)

//go:noescape
func geluAVX512(x []float32)

//go:noescape
func softmaxAVX512(x []float32, scale float32)
