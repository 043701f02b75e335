//go:build !amd64 && !arm64

package vec

var supported = []kernels{plain}

func (kernels) tileShape() (height, width int)     { return tallest, panelWidth }
func (kernels) multiply(t *tile)                   { multiplyGo(t) }
func (kernels) gelu(x []float32)                   { geluGo(x) }
func (kernels) softmax(x []float32, scale float32) { softmaxGo(x, scale) }

func (kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	normSumGo(x, delta, gain, bias, epsilon)
}
