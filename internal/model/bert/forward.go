package bert

import (
	"math"
	"slices"

	"github.com/memweir/memweir/internal/model/tensor"
)

// workspace is the memory for one batch. Its grids have a row for each token.
type workspace struct {
	state         tensor.Grid // the hidden state
	delta         tensor.Grid // what a block adds to state
	queryKeyValue tensor.Grid
	attended      tensor.Grid
	expanded      tensor.Grid
	quantized     tensor.Grid // the input of the current linear map

	// One for each part of a step.
	heads      [maxGroupThreads]head
	quantizers [maxGroupThreads]tensor.Quantizer
}

// head is the memory for one attention head on one sequence.
type head struct {
	keys, values tensor.Linear
	scores       tensor.Grid
	// For DeBERTa: the queries, and the products of the distances with them and with the keys.
	queries        tensor.Linear
	byQuery, byKey tensor.Grid
}

// forward leaves the batch's last hidden state in w.state.
func (m *Model) forward(w *workspace, b batch, c *threadGroup) error {
	w.resize(b.tokens, m.config)
	if b.seqs[0].state != nil {
		w.eachToken(b.seqs, func(batched, own []float32) { copy(batched, own) })
		defer w.eachToken(b.seqs, func(batched, own []float32) { copy(own, batched) })
	} else if err := m.embed(w, b.seqs); err != nil {
		return err
	}
	in := m.input(w, c, w.state, nil)
	for i := range m.layers {
		l := &m.layers[i]
		c.share(func(part, parts int) { l.queryKeyValue.ApplyPart(w.queryKeyValue, in, part, parts) })
		c.share(func(part, parts int) { m.attend(w, l, b.seqs, part, parts) })
		in = m.input(w, c, w.attended, nil)
		c.share(func(part, parts int) { l.merge.ApplyPart(w.delta, in, part, parts) })
		in = m.input(w, c, w.state, &l.attentionNorm)
		c.share(func(part, parts int) { tensor.GELU(l.expand.ApplyPart(w.expanded, in, part, parts)) })
		in = m.input(w, c, w.expanded, nil)
		c.share(func(part, parts int) { l.shrink.ApplyPart(w.delta, in, part, parts) })
		in = m.input(w, c, w.state, &l.outputNorm)
	}
	return nil
}

// input returns g in the form that the layers' linear maps take. If there is a norm, g first becomes the norm of its sum with w.delta.
func (m *Model) input(w *workspace, c *threadGroup, g tensor.Grid, norm *tensor.Norm) tensor.Grid {
	in := g
	if m.Quantized() {
		w.quantized.ResizeToQuantize(g)
		in = w.quantized
	}
	c.share(func(part, parts int) {
		if norm != nil {
			norm.ApplyToSum(g.Part(part, parts), w.delta.Part(part, parts))
		}
		if m.Quantized() {
			w.quantizers[part].Quantize(w.quantized.Part(part, parts), g.Part(part, parts))
		}
	})
	return in
}

// eachToken visits each token's row in w.state, with its row in its sequence's own state.
func (w *workspace) eachToken(seqs []Sequence, visit func(batched, own []float32)) {
	row := 0
	for _, seq := range seqs {
		for i := range seq.Tokens {
			visit(w.state.Row(row), seq.state.Row(i))
			row++
		}
	}
}

func (w *workspace) resize(tokens int, c config) {
	w.state.Resize(tokens, c.Hidden)
	w.delta.Resize(tokens, c.Hidden)
	w.queryKeyValue.Resize(tokens, 3*c.Hidden)
	w.attended.Resize(tokens, c.Hidden)
	w.expanded.Resize(tokens, c.Intermediate)
}

// embed sets each token's state from its word, type and position.
func (m *Model) embed(w *workspace, seqs []Sequence) error {
	row := 0
	for _, seq := range seqs {
		if err := m.words.read(w.state.Rows(row, len(seq.Tokens)), seq.Tokens); err != nil {
			return err
		}
		for position := range seq.Tokens {
			kind := 0
			if seq.Types != nil {
				kind = int(seq.Types[position])
			}
			add(w.state.Row(row), m.types.Row(kind))
			copy(w.delta.Row(row), m.positions.Row(position))
			row++
		}
	}
	m.embeddingNorm.ApplyToSum(w.state, w.delta)
	return nil
}

// attend runs one part of the attention heads, each sequence attending only to itself.
func (m *Model) attend(w *workspace, l *layer, seqs []Sequence, part, parts int) {
	hidden, heads := m.config.Hidden, m.config.Heads
	size, h, first := hidden/heads, &w.heads[part], 0
	scale := float32(1 / math.Sqrt(float64(size)))
	if l.relative.longest > 0 {
		scale /= float32(math.Sqrt(3)) // a score has three terms
	}
	for _, seq := range seqs {
		n := len(seq.Tokens)
		in, out := w.queryKeyValue.Rows(first, n), w.attended.Rows(first, n)
		h.scores.Resize(n, n)
		for i := heads * part / parts; i < heads*(part+1)/parts; i++ {
			h.keys.SetRows(in.Columns(hidden+i*size, size), nil)
			h.values.SetColumns(in.Columns(2*hidden+i*size, size))
			h.keys.Apply(h.scores, in.Columns(i*size, size))
			if l.relative.longest > 0 {
				l.relative.addTo(h, in.Columns(i*size, size), n, i*size, size)
			}
			tensor.Softmax(h.scores, scale)
			h.values.Apply(out.Columns(i*size, size), h.scores)
		}
		first += n
	}
}

func (p Pooling) pool(states tensor.Grid, tokens int) []float32 {
	pooled := slices.Clone(states.Row(0))
	if p == CLS {
		return pooled
	}
	for i := 1; i < tokens; i++ {
		add(pooled, states.Row(i))
	}
	for i := range pooled {
		pooled[i] /= float32(tokens)
	}
	return pooled
}

//go:norace
func add(sum, x []float32) {
	for i, v := range x {
		sum[i] += v
	}
}
