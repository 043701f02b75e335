package bert

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

func benchModelDir(b *testing.B) string {
	dir := os.Getenv("MEMWEIR_BENCH_MODEL")
	if dir == "" {
		b.Fatal("set MEMWEIR_BENCH_MODEL to a directory with config.json and model.safetensors")
	}
	return dir
}

func BenchmarkEncode(b *testing.B) {
	m := load(b, benchModelDir(b))
	m.Quantize()
	for _, size := range []struct{ texts, tokens int }{{1, 12}, {1, 20}, {32, 48}, {8, 256}} {
		seqs := randomSequences(int32(m.Vocabulary()), slices.Repeat([]int{size.tokens}, size.texts)...)
		b.Run(fmt.Sprintf("%dx%d", size.texts, size.tokens), func(b *testing.B) {
			for b.Loop() {
				_, err := m.Encode(b.Context(), seqs, Mean)
				check(b, err)
			}
		})
	}
}
