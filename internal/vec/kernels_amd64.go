package vec

import "golang.org/x/sys/cpu"

const (
	avx2   kernels = 1
	avx512 kernels = 2 // differs from avx2 only in multiply, where nearly all the time goes

	lanes = 8 // floats in an AVX2 register
)

var supported = detect()

func detect() []kernels {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []kernels{plain}
	case !cpu.X86.HasAVX512F:
		return []kernels{plain, avx2}
	default:
		return []kernels{plain, avx2, avx512}
	}
}

func (k kernels) tileShape() (height, width int) {
	switch k {
	case avx512:
		return tallest, groupWidth
	case avx2:
		return 6, panelWidth
	default:
		return tallest, panelWidth
	}
}

func (k kernels) multiply(t *tile) {
	switch k {
	case avx512:
		multiplyAVX512(t)
	case avx2:
		multiplyAVX2(t)
	default:
		multiplyGo(t)
	}
}

func (k kernels) gelu(x []float32) {
	if k >= avx2 {
		whole := len(x) / lanes * lanes
		geluAVX2(x[:whole])
		x = x[whole:]
	}
	geluGo(x)
}

func (k kernels) softmax(x []float32, scale float32) {
	if k >= avx2 {
		softmaxAVX2(x, scale)
		return
	}
	softmaxGo(x, scale)
}

func (k kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	if k >= avx2 && len(x) > 0 && len(x)%lanes == 0 {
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
