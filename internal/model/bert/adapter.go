package bert

import "github.com/memweir/memweir/internal/model/tensor"

// adapt adds the adapter's change to a linear map's weights, if it has one: NAME.up times NAME.down.
func (l *loader) adapt(weights []float32, name string, outputs, inputs int) {
	if l.adapter == nil {
		return
	}
	shape := l.adapter.tensors[l.prefix+name+".down"].Shape
	if len(shape) == 0 {
		return
	}
	from, rank := loader{file: l.adapter, prefix: l.prefix}, shape[0]
	up, down := from.appendFloats(nil, name+".up", outputs, rank), from.appendFloats(nil, name+".down", rank, inputs)
	if l.err = from.err; l.err != nil {
		return
	}
	var product tensor.Linear
	product.SetColumns(tensor.GridOf(down, inputs))
	change, rows := newGrid(1, inputs), tensor.GridOf(up, rank)
	for i := range outputs {
		product.Apply(change, rows.Rows(i, 1))
		add(weights[i*inputs:], change.Row(0))
	}
}
