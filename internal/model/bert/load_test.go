package bert

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadReadsEveryTypeAndNaming(t *testing.T) {
	f := newFixture(88, 2, 12) // its positions span more than one chunk
	older := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")
	for _, dtype := range []string{"F32", "F16", "BF16"} {
		m := load(t, f.write(t, dtype, func(name string) string { return "bert." + older.Replace(name) }))
		requireNaiveResults(t, m, f, Mean, 9, 4)
		if m.Hidden() != 88 || m.MaxPositions() != 200 || m.Vocabulary() != 50 {
			t.Errorf("sizes are %d, %d and %d", m.Hidden(), m.MaxPositions(), m.Vocabulary())
		}
	}
}

func TestHalfPrecisionExtremes(t *testing.T) {
	for bits, want := range map[uint16]float64{0x0001: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x7bff: 65504, 0xfc00: math.Inf(-1)} {
		if got := float64(fromF16(bits)); got != want {
			t.Errorf("fromF16(%#x) = %v, want %v", bits, got, want)
		}
	}
}

func TestLoadNamesWhatIsWrongWithAModel(t *testing.T) {
	for want, spoil := range map[string]func(*fixture){
		`model_type is "mpnet"`:     func(f *fixture) { f.config.ModelType = "mpnet" },
		`hidden_act is "relu"`:      func(f *fixture) { f.config.Activation = "relu" },
		`"relative_key"`:            func(f *fixture) { f.config.PositionType = "relative_key" },
		"is_decoder":                func(f *fixture) { f.config.IsDecoder = true },
		"layer_norm_eps":            func(f *fixture) { f.config.Epsilon = -1 },
		"num_attention_heads is":    func(f *fixture) { f.config.Heads = 0 },
		"not a multiple":            func(f *fixture) { f.config.Heads = 3 },
		"too few":                   func(f *fixture) { f.config.Layers = math.MaxInt },
		"config.json implies [9 8]": func(f *fixture) { f.config.Vocabulary = 9 },
		`"encoder.layer.2.`:         func(f *fixture) { f.config.Layers = 3 },
		"do not fit":                func(f *fixture) { f.values["embeddings.LayerNorm.bias"] = []float64{1} },
	} {
		f := newFixture(8, 2, 8)
		spoil(f)
		dir := f.write(t, "F32", nil)
		_, err := Load(dir)
		requireError(t, err, dir, want)
	}
	_, err := Load(newFixture(8, 2, 8).write(t, "I32", nil))
	requireError(t, err, `type is "I32"`)
}

func TestLoadNamesWhatIsWrongWithAFile(t *testing.T) {
	dir := newFixture(8, 2, 8).write(t, "F32", nil)
	path := filepath.Join(dir, "model.safetensors")
	whole, err := os.ReadFile(path)
	check(t, err)
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "truncated"},
		{whole[:100], "truncated"},
		{whole[:len(whole)-1], "truncated"},
		{[]byte("<html>Not found</html>"), "not a safetensors file"},
		{withLength("{", nil), "malformed safetensors header"},
		{withLength(`{"a":{"data_offsets":[4,0]}}`, nil), "malformed offsets"},
	} {
		check(t, os.WriteFile(path, c.content, 0o600))
		_, err := Load(dir)
		requireError(t, err, path, c.want)
	}
	_, err = Load(t.TempDir())
	requireError(t, err, "config.json")
}

func FuzzSafetensors(f *testing.F) {
	f.Add(withLength(`{"a":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]}}`, make([]byte, 8)))
	f.Add(withLength(`{"__metadata__":{"k":"v"},"a":{"dtype":"F16","shape":[],"data_offsets":[1,3]}}`, make([]byte, 3)))
	f.Add(withLength(`{"a":{"dtype":"BF16","shape":[4294967296,4294967296],"data_offsets":[0,0]}}`, nil))
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := openTensors(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		for name, tensor := range file.tensors {
			want := 1.0
			for _, n := range tensor.Shape {
				want *= float64(n)
			}
			values, err := file.appendFloats(nil, name, tensor.Shape...)
			if err == nil && (float64(len(values)) != want || 2*len(values) > len(content)) {
				t.Fatalf("%d values for shape %v from %d bytes", len(values), tensor.Shape, len(content))
			}
		}
	})
}
