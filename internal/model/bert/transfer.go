package bert

import "github.com/memweir/memweir/internal/model/codec"

// Transfer writes m, or reads it into a zero Model, which then needs Attach.
func (m *Model) Transfer(c *codec.Codec) {
	codec.Value(c, &m.config.sizes)
	m.words.transfer(c)
	m.positions.Transfer(c)
	m.types.Transfer(c)
	m.embeddingNorm.Transfer(c)
	codec.Each(c, &m.layers, (*layer).transfer)
}

// Attach opens the model's file in dir for its word embeddings. If one of them is later found
// to have changed, the call that needed it fails with what onChange makes of the error.
func (m *Model) Attach(dir string, onChange func(error) error) error {
	return m.words.attach(dir, onChange)
}

func (l *layer) transfer(c *codec.Codec) {
	for _, linear := range l.linears() {
		linear.Transfer(c)
	}
	l.attentionNorm.Transfer(c)
	l.outputNorm.Transfer(c)
	l.relative.queries.Transfer(c)
	l.relative.keys.Transfer(c)
	codec.Value(c, &l.relative.longest)
}

// Transfer is as for a Model.
func (c *Classifier) Transfer(to *codec.Codec) {
	c.Model.Transfer(to)
	c.pooler.transfer(to)
	c.output.transfer(to)
}

func (d *dense) transfer(c *codec.Codec) {
	codec.Array(c, &d.weights)
	codec.Array(c, &d.bias)
}

// Transfer is as for a Model.
func (c *Cascade) Transfer(to *codec.Codec) {
	c.lower.Transfer(to)
	c.upper.Transfer(to)
	for _, head := range []*cascadeHead{&c.screen, &c.classifier} {
		head.state.transfer(to)
		head.closeness.transfer(to)
	}
}

// Attach is as for a Model.
func (c *Cascade) Attach(dir string, onChange func(error) error) error {
	return c.lower.Attach(dir, onChange)
}
