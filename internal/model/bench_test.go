package model

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/memweir/memweir/internal/model/bert"
)

func sharedOptions(name string) LocalOptions {
	return LocalOptions{Model: name, Dir: cmp.Or(os.Getenv("MEMWEIR_MODEL_DIR"), DefaultDir())}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkStart loads a model that has been converted, and embeds one query.
func BenchmarkStart(b *testing.B) {
	for _, name := range []string{"all-MiniLM-L6-v2", MultilingualAlias} {
		start := func(b *testing.B) {
			local, err := NewLocal(sharedOptions(name))
			check(b, err)
			check(b, local.Load(b.Context()))
			_, err = local.EmbedQuery(b.Context(), "where do the nightly backups go")
			check(b, err)
		}
		b.Run(name, func(b *testing.B) {
			for start(b); b.Loop(); {
				start(b)
			}
		})
	}
}

// BenchmarkJudge runs pairs through all of the judge's layers, as if the screen passed them. The suite judging of bench reads its output.
func BenchmarkJudge(b *testing.B) {
	judge, err := NewJudge(sharedOptions(""))
	check(b, err)
	check(b, judge.Load(b.Context()))
	network := judge.reader.current().network
	for _, size := range []struct{ pairs, tokens int }{{1, 32}, {5, 32}, {5, 128}} {
		seq := bert.Sequence{Types: make([]int32, size.tokens)}
		for i := range size.tokens {
			seq.Tokens = append(seq.Tokens, int32(1000+i))
		}
		seqs, closeness := slices.Repeat([]bert.Sequence{seq}, size.pairs), make([]bert.Closeness, size.pairs)
		b.Run(fmt.Sprintf("%dx%d", size.pairs, size.tokens), func(b *testing.B) {
			for b.Loop() {
				_, err := network.Logits(b.Context(), seqs, closeness, -math.MaxFloat32)
				check(b, err)
			}
		})
	}
}
