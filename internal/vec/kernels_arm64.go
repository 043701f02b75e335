package vec

const (
	neon kernels = 1 // every arm64 CPU has it

	lanes = 4 // floats in a NEON register
)

var supported = []kernels{plain, neon}

func (kernels) tileShape() (height, width int) { return 6, panelWidth }

func (k kernels) multiply(t *tile) {
	if k == neon {
		multiplyNEON(t)
		return
	}
	multiplyGo(t)
}

func (k kernels) gelu(x []float32) {
	if k == neon {
		whole := len(x) / lanes * lanes
		geluNEON(x[:whole])
		x = x[whole:]
	}
	geluGo(x)
}

func (k kernels) softmax(x []float32, scale float32) {
	if k == neon && len(x) > 0 {
		softmaxNEON(x, scale)
		return
	}
	softmaxGo(x, scale)
}

func (k kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	if k == neon && len(x) > 0 && len(x)%lanes == 0 {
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
