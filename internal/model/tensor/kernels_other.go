//go:build !amd64 && !arm64

package tensor

var supported = []kernels{plain}

func (kernels) tileShape(bool) (height, width int) { return tallest, panelWidth }
func (kernels) multiply(t *tile)                   { multiplyGo(t) }
func (kernels) multiplyInt8(t *tile)               { multiplyInt8Go(t) }
func (kernels) inputRange() byteRange              { return signed }
func (kernels) rotate(dst, src []float32) float32  { return rotateGo(dst, src) }
func (kernels) gelu(x []float32)                   { geluGo(x) }
func (kernels) softmax(x []float32, scale float32) { softmaxGo(x, scale) }

func (kernels) normSum(x, delta, gain, bias []float32, epsilon float32) {
	normSumGo(x, delta, gain, bias, epsilon)
}

func (kernels) round(dst []int8, src []float32, factor float32, zero int8) {
	roundGo(dst, src, factor, zero)
}

func (kernels) transpose(panel []float32, w Grid) { transposeGo(panel, w) }
