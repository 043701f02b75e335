package bert

import (
	"context"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/model/tensor"
)

// The least cosines between a model's int8 and float32 vectors at which QuantizeIfClose keeps int8. The second
// is taken after subtracting the vectors' mean, since some models put all texts close together.
const (
	leastCosine        = 0.995
	leastCentredCosine = 0.99
)

// Quantize turns the layers' weights to int8. It must be done before m is shared.
func (m *Model) Quantize() {
	for i := range m.layers {
		for _, linear := range m.layers[i].linears() {
			linear.Quantize()
		}
	}
}

func (l *layer) linears() []*tensor.Linear {
	return []*tensor.Linear{&l.queryKeyValue, &l.merge, &l.expand, &l.shrink}
}

// Quantized reports whether the layers' weights are int8.
func (m *Model) Quantized() bool { return m.layers[0].merge.Quantized() }

// QuantizeIfClose is Quantize, unless that moves the vector of one of the probes, which must be several unlike sequences.
func (m *Model) QuantizeIfClose(ctx context.Context, probes []Sequence, p Pooling) error {
	want, err := m.Encode(ctx, probes, p)
	if err != nil {
		return err
	}
	floats := slices.Clone(m.layers)
	m.Quantize()
	got, err := m.Encode(ctx, probes, p)
	if err != nil || !allClose(got, want) {
		m.layers = floats
	}
	return err
}

func allClose(got, want [][]float32) bool {
	origin, mean := make([]float32, len(want[0])), make([]float32, len(want[0]))
	for _, vector := range want {
		for i, x := range vector {
			mean[i] += x / float32(len(want))
		}
	}
	return slices.EqualFunc(got, want, func(a, b []float32) bool {
		return cosineAbout(origin, a, b) >= leastCosine && cosineAbout(mean, a, b) >= leastCentredCosine
	})
}

func cosineAbout(origin, a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range origin {
		x, y := float64(a[i]-origin[i]), float64(b[i]-origin[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

// Quantize is Model.Quantize. The adapter is already part of the weights.
func (c *Cascade) Quantize() {
	c.lower.Quantize()
	c.upper.Quantize()
}
