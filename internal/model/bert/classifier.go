package bert

import (
	"context"
	"math"
)

// Classifier is an encoder under a head with one output, as a cross-encoder has.
type Classifier struct {
	Model
	pooler, output dense
}

// dense is a small linear map, which runs once for each sequence.
type dense struct{ weights, bias []float32 }

// LoadClassifier reads a BertForSequenceClassification with one label from dir.
func LoadClassifier(dir string) (*Classifier, error) {
	c := new(Classifier)
	err := c.load(dir, func(from *loader) error {
		c.pooler = from.dense("pooler.dense", from.config.Hidden)
		c.output = from.dense("classifier", 1)
		return from.err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (l *loader) dense(name string, outputs int) dense {
	return dense{l.appendFloats(nil, name+".weight", outputs, l.config.Hidden), l.appendFloats(nil, name+".bias", outputs)}
}

// Logits returns the head's output for each sequence.
func (c *Classifier) Logits(ctx context.Context, seqs []Sequence) ([]float64, error) {
	states, err := c.Encode(ctx, seqs, CLS)
	if err != nil {
		return nil, err
	}
	logits := make([]float64, len(states))
	for i, state := range states {
		pooled := c.pooler.apply(state)
		for j, x := range pooled {
			pooled[j] = float32(math.Tanh(float64(x)))
		}
		logits[i] = float64(c.output.apply(pooled)[0])
	}
	return logits, nil
}

func (d dense) apply(in []float32) []float32 {
	out := make([]float32, len(d.bias))
	for row, sum := range d.bias {
		for i, weight := range d.weights[row*len(in):][:len(in)] {
			sum += weight * in[i]
		}
		out[row] = sum
	}
	return out
}
