// Package bert runs BERT and DeBERTa-v3 encoders in process, on the kernels of package tensor.
package bert

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/internal/model/tensor"
)

const weightsFile = "model.safetensors"

// Model is a loaded encoder. It is safe for concurrent use.
type Model struct {
	config           config
	words            wordTable
	positions, types tensor.Grid
	embeddingNorm    tensor.Norm
	layers           []layer

	workspaces sync.Pool    // of *workspace
	running    atomic.Int32 // calls of Encode in progress
}

type layer struct {
	queryKeyValue, merge tensor.Linear // before and after attention
	attentionNorm        tensor.Norm
	expand, shrink       tensor.Linear // the feed-forward block
	outputNorm           tensor.Norm
	relative             relativeTables // zero for BERT
}

// Hidden returns the length of the vectors that Encode returns.
func (m *Model) Hidden() int { return m.config.Hidden }

// MaxPositions returns the most tokens that a sequence may have.
func (m *Model) MaxPositions() int { return m.config.Positions }

// Vocabulary returns the number of token ids.
func (m *Model) Vocabulary() int { return m.config.Vocabulary }

// Load reads config.json and model.safetensors from dir, in float32.
func Load(dir string) (*Model, error) {
	m := new(Model)
	return m, m.load(dir, func(*loader) error { return nil })
}

// load also hands the weights to readHead.
func (m *Model) load(dir string, readHead func(*loader) error) (err error) {
	if m.config, err = readConfig(filepath.Join(dir, "config.json"), bert); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(dir, weightsFile))
	if err != nil {
		return err
	}
	if err := m.readWeights(file, readHead); err != nil {
		return errors.Join(fmt.Errorf("%s: %w", file.Name(), err), file.Close())
	}
	return nil
}

func openWeights(file *os.File, c config) (*tensorFile, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	f, err := openTensors(file, info.Size())
	if err != nil {
		return nil, err
	}
	if c.Layers > len(f.tensors) {
		return nil, fmt.Errorf("%d tensors are too few for the %d layers in config.json", len(f.tensors), c.Layers)
	}
	f.tensors = withPlainNames(f.tensors)
	return f, nil
}

func (m *Model) readWeights(file *os.File, readHead func(*loader) error) error {
	f, err := openWeights(file, m.config)
	if err != nil {
		return err
	}
	base := loader{file: f, config: m.config}
	m.layers = make([]layer, m.config.Layers)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() error { return m.words.index(file, f, m.config) })
	group.Go(func() error { return m.readEmbeddings(base.under("embeddings.")) })
	group.Go(func() error { return readHead(base.under("")) })
	for i := range m.layers {
		group.Go(func() error {
			return m.layers[i].read(base.under(fmt.Sprintf("encoder.layer.%d.", i)))
		})
	}
	return group.Wait()
}

// withPlainNames drops the prefix that a task head adds, and updates the names of older checkpoints.
func withPlainNames(tensors map[string]tensorInfo) map[string]tensorInfo {
	update := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	renamed := make(map[string]tensorInfo, len(tensors))
	for name, t := range tensors {
		renamed[update.Replace(strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "deberta."))] = t
	}
	return renamed
}

func (m *Model) readEmbeddings(from *loader) error {
	m.positions = from.table("position_embeddings", m.config.Positions)
	m.types = from.table("token_type_embeddings", m.config.Types)
	m.embeddingNorm = from.norm("LayerNorm")
	return from.err
}

func (l *layer) read(from *loader) error {
	hidden, wide := from.config.Hidden, from.config.Intermediate
	l.expand = from.linear(wide, hidden, "intermediate.dense")
	l.shrink = from.linear(hidden, wide, "output.dense")
	l.outputNorm = from.norm("output.LayerNorm")
	projections := []string{"attention.self.query", "attention.self.key", "attention.self.value"}
	if from.config.ModelType == deberta {
		projections = []string{"attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"}
	}
	l.queryKeyValue = from.linear(hidden, hidden, projections...)
	l.merge = from.linear(hidden, hidden, "attention.output.dense")
	l.attentionNorm = from.norm("attention.output.LayerNorm")
	return from.err
}

// loader reads the tensors under one prefix. After its first error it reads nothing more.
type loader struct {
	file     *tensorFile
	adapter  *tensorFile // nil if there is none
	config   config
	prefix   string
	unpacked []float32 // reused from one linear map to the next
	err      error
}

func (l loader) under(prefix string) *loader {
	l.prefix = prefix
	return &l
}

func (l *loader) appendFloats(dst []float32, name string, shape ...int) []float32 {
	if l.err == nil {
		dst, l.err = l.file.appendFloats(dst, l.prefix+name, shape...)
	}
	return dst
}

func (l *loader) table(name string, rows int) tensor.Grid {
	return tensor.GridOf(l.appendFloats(nil, name+".weight", rows, l.config.Hidden), l.config.Hidden)
}

func (l *loader) norm(name string) tensor.Norm {
	return tensor.Norm{
		Gain:    l.appendFloats(nil, name+".weight", l.config.Hidden),
		Bias:    l.appendFloats(nil, name+".bias", l.config.Hidden),
		Epsilon: l.config.Epsilon,
	}
}

// linear joins the named maps, each of the given size, into one whose outputs are theirs side by side.
func (l *loader) linear(outputs, inputs int, names ...string) (joined tensor.Linear) {
	var bias []float32
	l.unpacked = l.unpacked[:0]
	for _, name := range names {
		before := len(l.unpacked)
		if l.unpacked = l.appendFloats(l.unpacked, name+".weight", outputs, inputs); l.err == nil {
			l.adapt(l.unpacked[before:], name, outputs, inputs)
		}
		bias = l.appendFloats(bias, name+".bias", outputs)
	}
	if l.err == nil {
		joined.SetRows(tensor.GridOf(l.unpacked, inputs), bias)
	}
	return joined
}
