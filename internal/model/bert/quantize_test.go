package bert

import (
	"slices"
	"strings"
	"testing"
)

func TestAModelThatInt8WouldSpoilStaysInFloat32(t *testing.T) {
	probes := randomSequences(50, 1, 2, 1, 3)
	for _, outlier := range []float64{0, 1e4} {
		f := newFixture(64, 2, 96)
		for name, values := range f.values { // Random gains and large weights would give all probes one vector.
			for i := range values {
				if values[i] /= 4; strings.HasSuffix(name, "LayerNorm.weight") {
					values[i] = 1
				}
			}
		}
		// A unit that is always on, and that nothing reads, leaves the others no levels.
		f.values["encoder.layer.1.intermediate.dense.bias"][0] = outlier
		for i := range 64 {
			f.row("encoder.layer.1.output.dense", i, 96)[0] = 0
		}
		m := load(t, f.write(t, "F32", nil))
		check(t, m.QuantizeIfClose(t.Context(), probes, Mean))
		if m.Quantized() != (outlier == 0) {
			t.Fatalf("with an outlier of %v, int8 is %v", outlier, m.Quantized())
		}
		if outlier > 0 {
			requireNaiveResults(t, m, f, Mean, 5)
		}
	}
}

func TestQuantizeTakesSizesThatFillNoBlock(t *testing.T) {
	m, seqs := load(t, newFixture(21, 3, 37).write(t, "F32", nil)), randomSequences(50, 1, 13, 40)
	want, err := m.Encode(t.Context(), seqs, Mean)
	check(t, err)
	m.Quantize()
	got, err := m.Encode(t.Context(), seqs, Mean)
	check(t, err)
	if !slices.EqualFunc(got, want, func(a, b []float32) bool { return cosineAbout(make([]float32, 21), a, b) > 0.999 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
