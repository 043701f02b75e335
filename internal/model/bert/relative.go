package bert

import (
	"math"

	"github.com/memweir/memweir/internal/model/tensor"
)

// relativeTables is how a DeBERTa layer knows the tokens' order. Each has a row for each distance
// from 1-n to n-1, where n is the longest sequence: its embedding, projected as a token's state is.
type relativeTables struct {
	queries, keys tensor.Grid
	longest       int // n
}

// distanceEmbeddings returns the normalised embedding of each distance in a sequence of n tokens.
func distanceEmbeddings(from *loader, n int) tensor.Grid {
	c := from.config
	table, norm := from.table("rel_embeddings", 2*c.Buckets), from.norm("LayerNorm")
	if from.err != nil {
		return tensor.Grid{}
	}
	rows, zeros := newGrid(2*n-1, c.Hidden), newGrid(2*n-1, c.Hidden)
	for distance := 1 - n; distance < n; distance++ {
		copy(rows.Row(distance+n-1), table.Row(c.Buckets+c.bucket(distance)))
	}
	norm.ApplyToSum(rows, zeros)
	return rows
}

// bucket keeps a near distance, and squeezes a far one logarithmically.
func (c config) bucket(distance int) int {
	near := c.Buckets / 2
	switch {
	case distance < -near:
		return -c.bucket(-distance)
	case distance <= near:
		return distance
	}
	stretch := math.Log(float64(distance)/float64(near)) / math.Log(float64(c.Positions-1)/float64(near))
	return near + int(math.Ceil(stretch*float64(near-1)))
}

func (l *layer) projectDistances(distances tensor.Grid, n, hidden int) {
	projected := newGrid(2*n-1, 3*hidden)
	l.queryKeyValue.ApplyPart(projected, distances, 0, 3)
	l.queryKeyValue.ApplyPart(projected, distances, 1, 3)
	l.relative = relativeTables{queries: newGrid(2*n-1, hidden), keys: newGrid(2*n-1, hidden), longest: n}
	for i := range 2*n - 1 {
		copy(l.relative.queries.Row(i), projected.Row(i))
		copy(l.relative.keys.Row(i), projected.Row(i)[hidden:])
	}
}

// addTo adds to one head's scores what each query makes of its distance to each key, and each key of the same.
// The head's columns start at first, and h.keys is set.
func (t *relativeTables) addTo(h *head, queries tensor.Grid, n, first, size int) {
	h.queries.SetRows(queries, nil)
	h.byQuery.Resize(2*n-1, n)
	h.byKey.Resize(2*n-1, n)
	h.queries.ApplyInBand(h.byQuery, t.keys.Rows(t.longest-n, 2*n-1).Columns(first, size), false)
	h.keys.ApplyInBand(h.byKey, t.queries.Rows(t.longest-n, 2*n-1).Columns(first, size), true)
	tensor.AddByDistance(h.scores, h.byQuery, h.byKey)
}

func newGrid(rows, columns int) tensor.Grid {
	return tensor.GridOf(make([]float32, rows*columns), columns)
}
