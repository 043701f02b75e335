package bert

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// randomSequences returns a sequence of each length; every other one has types.
func randomSequences(vocabulary int32, lengths ...int) []Sequence {
	r, seqs := rand.New(rand.NewPCG(3, 4)), make([]Sequence, len(lengths))
	for i, n := range lengths {
		for range n {
			seqs[i].Tokens = append(seqs[i].Tokens, r.Int32N(vocabulary))
			if i%2 == 1 {
				seqs[i].Types = append(seqs[i].Types, r.Int32N(2))
			}
		}
	}
	return seqs
}

func requireNaiveResults(t *testing.T, m *Model, f *fixture, p Pooling, lengths ...int) {
	t.Helper()
	seqs := randomSequences(50, lengths...)
	vectors, err := m.Encode(t.Context(), seqs, p)
	check(t, err)
	for s, seq := range seqs {
		for i, want := range f.encode(seq, p) {
			if got := float64(vectors[s][i]); !(math.Abs(got-want) < 1e-5) {
				t.Fatalf("pooling %d, sequence %d: element %d is %v, want %v", p, s, i, got, want)
			}
		}
	}
}

func TestEncodeEqualsANaiveForwardPass(t *testing.T) {
	for _, f := range []*fixture{newFixture(64, 2, 96), newFixture(21, 3, 37)} {
		m := load(t, f.write(t, "F32", nil))
		requireNaiveResults(t, m, f, Mean, 1, 12, 33, 200, 7)
		requireNaiveResults(t, m, f, CLS, 2, 13)
	}
}

func TestResultDependsOnNeitherBatchNorThreadsNorOtherCalls(t *testing.T) {
	m := load(t, newFixture(64, 2, 96).write(t, "F32", nil))
	requireIndependentResults(t, m)
	m.Quantize()
	requireIndependentResults(t, m)
}

func requireIndependentResults(t *testing.T, m *Model) {
	seqs := randomSequences(50, 5, 1, 40, 13, 150, 12, 97, 2, 31)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want, err := m.Encode(t.Context(), seqs, Mean)
	check(t, err)
	compare := func(from, to int) {
		got, err := m.Encode(t.Context(), seqs[from:to], Mean)
		if err != nil || !slices.EqualFunc(got, want[from:to], slices.Equal) {
			t.Errorf("sequences %d to %d differ on their own (error: %v)", from, to, err)
		}
	}
	for threads := 1; threads <= maxGroupThreads+1; threads++ {
		runtime.GOMAXPROCS(threads)
		for i := range seqs {
			compare(i, i+1)
		}
		var calls sync.WaitGroup
		for i := range len(seqs) + 1 {
			calls.Go(func() { compare(i, len(seqs)) })
		}
		calls.Wait()
	}
}

func TestEncodeRefusesBadInput(t *testing.T) {
	m := load(t, newFixture(8, 2, 8).write(t, "F32", nil))
	for want, seq := range map[string]Sequence{
		"0 tokens":            {},
		"201 tokens":          {Tokens: make([]int32, 201)},
		"token 50 is outside": {Tokens: []int32{50}},
		"token -1 is outside": {Tokens: []int32{-1}},
		"type 2 is outside":   {Tokens: []int32{1}, Types: []int32{2}},
		"1 types for 2":       {Tokens: []int32{1, 1}, Types: []int32{0}},
	} {
		_, err := m.Encode(t.Context(), []Sequence{{Tokens: []int32{1}}, seq}, Mean)
		requireError(t, err, "sequence 1", want)
	}
	_, err := m.Encode(t.Context(), nil, Pooling(7))
	requireError(t, err, "pooling 7")
}

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v does not mention %q", err, part)
		}
	}
}

func TestEncodeStopsWhenCancelled(t *testing.T) {
	m := load(t, newFixture(8, 2, 8).write(t, "F32", nil))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, lengths := range [][]int{{3}, {200, 200, 200}} {
		if _, err := m.Encode(ctx, randomSequences(50, lengths...), Mean); !errors.Is(err, context.Canceled) {
			t.Errorf("lengths %v: error is %v", lengths, err)
		}
	}
}
