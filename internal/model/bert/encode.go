package bert

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/model/tensor"
)

// batchTokens is enough to hide the cost of fetching the weights, and few enough to stay in cache.
const batchTokens = 192

// cores is shared by every Model in the process. A batch runs in one slot, so a
// caller with a short text waits for one batch of the others, and not for their calls.
var cores = fair.NewSlots(func() int { return runtime.GOMAXPROCS(0) })

// Sequence is one tokenized text, special tokens included.
type Sequence struct {
	Tokens []int32
	Types  []int32 // nil means all 0
	// state, if set, stands for the tokens' embeddings, and takes the last hidden state.
	state *tensor.Grid
}

// Pooling says how a sequence's hidden states become one vector.
type Pooling int

const (
	// Mean averages the states of all tokens.
	Mean Pooling = iota
	// CLS takes the state of the first token.
	CLS
)

// Encode returns each sequence's pooled last hidden state, not normalised. A result does not
// depend on the other sequences, to the last bit. It uses up to GOMAXPROCS threads. Between
// batches it checks ctx, and takes turns with the other callers (fair.Caller) of any Model.
func (m *Model) Encode(ctx context.Context, seqs []Sequence, p Pooling) ([][]float32, error) {
	if p != Mean && p != CLS {
		return nil, fmt.Errorf("unknown pooling %d", p)
	}
	for i, seq := range seqs {
		if err := m.check(seq); err != nil {
			return nil, fmt.Errorf("sequence %d: %w", i, err)
		}
	}
	m.running.Add(1)
	defer m.running.Add(-1)
	vectors := make([][]float32, len(seqs))
	if err := m.runBatches(ctx, split(seqs, vectors), p); err != nil {
		return nil, err
	}
	return vectors, nil
}

func (m *Model) check(seq Sequence) error {
	if n := len(seq.Tokens); n == 0 || n > m.config.Positions {
		return fmt.Errorf("it has %d tokens, but the model takes 1 to %d", n, m.config.Positions)
	}
	if seq.Types != nil && len(seq.Types) != len(seq.Tokens) {
		return fmt.Errorf("it has %d types for %d tokens", len(seq.Types), len(seq.Tokens))
	}
	if err := checkIDs("token", seq.Tokens, m.config.Vocabulary); err != nil {
		return err
	}
	return checkIDs("type", seq.Types, m.config.Types)
}

func checkIDs(kind string, ids []int32, limit int) error {
	for _, id := range ids {
		if id < 0 || int(id) >= limit {
			return fmt.Errorf("%s %d is outside the model's 0 to %d", kind, id, limit-1)
		}
	}
	return nil
}

// batch is a run of sequences whose tokens go through the model as the rows of one matrix.
type batch struct {
	seqs    []Sequence
	vectors [][]float32 // where their results go
	tokens  int
}

func split(seqs []Sequence, vectors [][]float32) []batch {
	var batches []batch
	for len(seqs) > 0 {
		n, tokens := 1, len(seqs[0].Tokens)
		for ; n < len(seqs) && tokens+len(seqs[n].Tokens) <= batchTokens; n++ {
			tokens += len(seqs[n].Tokens)
		}
		batches = append(batches, batch{seqs[:n], vectors[:n], tokens})
		seqs, vectors = seqs[n:], vectors[n:]
	}
	return batches
}

// runBatches gives each thread a batch at a time. Threads left over help within the batches.
func (m *Model) runBatches(ctx context.Context, batches []batch, p Pooling) error {
	threads := runtime.GOMAXPROCS(0)
	if len(batches) == 1 {
		return m.run(ctx, batches[0], p, threads)
	}
	var group errgroup.Group
	group.SetLimit(threads)
	for _, b := range batches {
		group.Go(func() error { return m.run(ctx, b, p, threads/len(batches)) })
	}
	return group.Wait()
}

func (m *Model) run(ctx context.Context, b batch, p Pooling, threads int) (err error) {
	if refused := cores.Do(ctx, func() { err = m.compute(b, p, threads) }); refused != nil {
		return refused
	}
	return err
}

func (m *Model) compute(b batch, p Pooling, threads int) error {
	w, _ := m.workspaces.Get().(*workspace)
	if w == nil {
		w = new(workspace)
	}
	defer m.workspaces.Put(w)
	c := startThreadGroup(threads, func() bool { return m.running.Load() == 1 && cores.Callers() == 1 })
	defer c.stop()
	if err := m.forward(w, b, c); err != nil {
		return err
	}
	first := 0
	for i, seq := range b.seqs {
		b.vectors[i] = p.pool(w.state.Rows(first, len(seq.Tokens)), len(seq.Tokens))
		first += len(seq.Tokens)
	}
	return nil
}
