package tensor

import "golang.org/x/sys/cpu"

const (
	neon    kernels = 1 // every arm64 CPU has it
	neonDot kernels = 2 // adds SDOT

	lanes = 4 // floats in a NEON register
)

var supported = detect()

func detect() []kernels {
	if cpu.ARM64.HasASIMDDP {
		return []kernels{plain, neon, neonDot}
	}
	return []kernels{plain, neon}
}

func (kernels) tileShape(bool) (height, width int) { return 6, panelWidth }
func (kernels) inputRange() byteRange              { return signed }

func (k kernels) multiplyInt8(t *tile) {
	switch k {
	case neonDot:
		multiplyInt8SDOT(t)
	case neon:
		multiplyInt8NEON(t)
	default:
		multiplyInt8Go(t)
	}
}

func (k kernels) rotate(dst, src []float32) (peak float32) {
	if k >= neon {
		return rotateNEON(dst, src)
	}
	return rotateGo(dst, src)
}

func (k kernels) round(dst []int8, src []float32, factor float32, zero int8) {
	if k >= neon && zero == 0 {
		roundNEON(dst, src, factor)
		return
	}
	roundGo(dst, src, factor, zero)
}

func (k kernels) multiply(t *tile) {
	if k >= neon {
		multiplyNEON(t)
		return
	}
	multiplyGo(t)
}

func (kernels) transpose(panel []float32, w Grid) { transposeGo(panel, w) }

func (k kernels) gelu(x []float32) {
	if k >= neon {
		whole := len(x) / lanes * lanes
		geluNEON(x[:whole])
		x = x[whole:]
	}
	geluGo(x)
}

func (k kernels) softmax(x []float32, scale float32) {
	if k >= neon && len(x) > 0 {
		softmaxNEON(x, scale)
		return
	}
	softmaxGo(x, scale)
}

func (k kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	if k >= neon && len(x) > 0 && len(x)%lanes == 0 {
		normSumNEON(x, delta, gain, bias, epsilon)
		return
	}
	normSumGo(x, delta, gain, bias, epsilon)
}

//go:noescape
func multiplyNEON(t *tile)

//go:noescape
func geluNEON(x []float32)

//go:noescape
func softmaxNEON(x []float32, scale float32)

//go:noescape
func normSumNEON(x, delta, gain, bias []float32, epsilon float32)

//go:noescape
func multiplyInt8NEON(t *tile)

//go:noescape
func multiplyInt8SDOT(t *tile)

//go:noescape
func rotateNEON(dst, src []float32) (peak float32)

//go:noescape
func roundNEON(dst []int8, src []float32, factor float32)
