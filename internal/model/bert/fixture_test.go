package bert

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// fixture is a small random model, with a naive float64 forward pass to compare with.
type fixture struct {
	config config
	values map[string][]float64
	shapes map[string][]int
}

func newFixture(hidden, heads, wide int) *fixture {
	f := &fixture{values: map[string][]float64{}, shapes: map[string][]int{}, config: config{
		ModelType: "bert", Activation: "gelu", PositionType: "absolute",
		sizes: sizes{Hidden: hidden, Intermediate: wide, Layers: 2, Heads: heads, Positions: 200, Vocabulary: 50, Types: 2, Epsilon: 1e-3},
	}}
	r := rand.New(rand.NewPCG(1, 2))
	tensor := func(name string, shape ...int) {
		f.shapes[name], f.values[name] = shape, make([]float64, shape[0]*slices.Concat(shape, []int{1})[1])
		for i := range f.values[name] {
			f.values[name][i] = float64(r.IntN(255)-127) / 256 // exact in every supported type
		}
	}
	pair := func(name string, shape ...int) { tensor(name+".weight", shape...); tensor(name+".bias", shape[0]) }
	tensor("embeddings.word_embeddings.weight", f.config.Vocabulary, hidden)
	tensor("embeddings.position_embeddings.weight", f.config.Positions, hidden)
	tensor("embeddings.token_type_embeddings.weight", f.config.Types, hidden)
	pair("embeddings.LayerNorm", hidden)
	for i := range f.config.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			pair(at+"attention."+name, hidden, hidden)
		}
		pair(at+"attention.output.LayerNorm", hidden)
		pair(at+"intermediate.dense", wide, hidden)
		pair(at+"output.dense", hidden, wide)
		pair(at+"output.LayerNorm", hidden)
	}
	return f
}

func appendValue(data []byte, dtype string, v float64) []byte {
	bits := math.Float32bits(float32(v))
	switch dtype {
	case "BF16":
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16))
	case "F16":
		if v != 0 {
			bits = bits>>31<<15 | (bits>>23&0xff-127+15)<<10 | bits>>13&0x3ff
		}
		return binary.LittleEndian.AppendUint16(data, uint16(bits))
	default:
		return binary.LittleEndian.AppendUint32(data, bits)
	}
}

func withLength(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

// write saves the model in a new directory. rename may be nil.
func (f *fixture) write(t *testing.T, dtype string, rename func(string) string) string {
	header, data := map[string]any{"__metadata__": map[string]string{"format": "pt"}}, []byte(nil)
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		start, shape := len(data), f.shapes[name]
		for _, v := range f.values[name] {
			data = appendValue(data, dtype, v)
		}
		if rename != nil {
			name = rename(name)
		}
		header[name] = tensorInfo{dtype, shape, [2]int64{int64(start), int64(len(data))}}
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "config.json"), marshal(t, f.config), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "model.safetensors"), withLength(string(marshal(t, header)), data), 0o600))
	return dir
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func marshal(t *testing.T, v any) []byte {
	text, err := json.Marshal(v)
	check(t, err)
	return text
}

func load(t testing.TB, dir string) *Model {
	m, err := Load(dir)
	check(t, err)
	return m
}

func (f *fixture) row(name string, i, n int) []float64 { return f.values[name+".weight"][i*n:][:n] }

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (f *fixture) linear(name string, x []float64) []float64 {
	y := slices.Clone(f.values[name+".bias"])
	for i := range y {
		y[i] += dot(x, f.row(name, i, len(x)))
	}
	return y
}

func (f *fixture) normSum(name string, terms ...[]float64) []float64 {
	x, mean := make([]float64, f.config.Hidden), 0.0
	for _, term := range terms {
		for i, v := range term {
			x[i] += v
			mean += v / float64(len(x))
		}
	}
	deviation := math.Sqrt(dot(x, x)/float64(len(x)) - mean*mean + float64(f.config.Epsilon))
	for i := range x {
		x[i] = (x[i]-mean)/deviation*f.values[name+".weight"][i] + f.values[name+".bias"][i]
	}
	return x
}

func (f *fixture) attend(query []float64, keys, values [][]float64) []float64 {
	out, size := make([]float64, len(query)), len(query)/f.config.Heads
	for from := 0; from < len(query); from += size {
		total := 0.0
		for j, key := range keys {
			weight := math.Exp(dot(query[from:from+size], key[from:]) / math.Sqrt(float64(size)))
			total += weight
			for i := from; i < from+size; i++ {
				out[i] += weight * values[j][i]
			}
		}
		for i := from; i < from+size; i++ {
			out[i] /= total
		}
	}
	return out
}

func (f *fixture) layer(at string, states [][]float64) {
	var keys, values [][]float64
	for _, x := range states {
		keys, values = append(keys, f.linear(at+"attention.self.key", x)), append(values, f.linear(at+"attention.self.value", x))
	}
	for i, x := range states {
		attended := f.attend(f.linear(at+"attention.self.query", x), keys, values)
		x = f.normSum(at+"attention.output.LayerNorm", x, f.linear(at+"attention.output.dense", attended))
		wide := f.linear(at+"intermediate.dense", x)
		for j, v := range wide {
			wide[j] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
		}
		states[i] = f.normSum(at+"output.LayerNorm", x, f.linear(at+"output.dense", wide))
	}
}

func (f *fixture) encode(seq Sequence, p Pooling) []float64 {
	n, types := f.config.Hidden, make([]int32, len(seq.Tokens))
	copy(types, seq.Types)
	var states [][]float64
	for i, token := range seq.Tokens {
		states = append(states, f.normSum("embeddings.LayerNorm", f.row("embeddings.word_embeddings", int(token), n),
			f.row("embeddings.position_embeddings", i, n), f.row("embeddings.token_type_embeddings", int(types[i]), n)))
	}
	for i := range f.config.Layers {
		f.layer(fmt.Sprintf("encoder.layer.%d.", i), states)
	}
	if p == CLS {
		return states[0]
	}
	mean := make([]float64, n)
	for _, x := range states {
		for i, v := range x {
			mean[i] += v / float64(len(states))
		}
	}
	return mean
}
