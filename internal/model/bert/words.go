package bert

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/vec"
)

// maxResidentWords is the largest vocabulary whose embeddings are kept in RAM. A multilingual one is
// four fifths of the weights, and a text needs few of its rows.
const maxResidentWords = 1 << 16

func (m *Model) readWords(from *loader) {
	if m.config.Vocabulary <= maxResidentWords {
		m.words = from.table("word_embeddings", m.config.Vocabulary)
		return
	}
	m.wordFile, from.err = from.file, from.file.checkWords(m.config)
}

func (f *tensorFile) checkWords(c config) error {
	if _, err := f.tensors[wordEmbeddings].count([]int{c.Vocabulary, c.Hidden}); err != nil {
		return fmt.Errorf("tensor %q: %w", wordEmbeddings, err)
	}
	return nil
}

// withWords gives the sequences their tokens' embeddings, if the model does not hold them.
func (m *Model) withWords(seqs []Sequence) ([]Sequence, error) {
	if m.wordFile == nil {
		return seqs, nil
	}
	seqs = slices.Clone(seqs)
	for i, seq := range seqs {
		words, err := m.wordFile.readWords(seq.Tokens, m.config.Hidden)
		if err != nil {
			return nil, err
		}
		seqs[i].words = &words
	}
	return seqs, nil
}

// readWords returns a row for each token.
func (f *tensorFile) readWords(tokens []int32, hidden int) (vec.Grid, error) {
	words := newGrid(len(tokens), hidden)
	for i, token := range tokens {
		if err := f.readRow(words.Row(i), wordEmbeddings, int(token)); err != nil {
			return words, fmt.Errorf("read a word's embedding: %w", err)
		}
	}
	return words, nil
}

func (m *Model) word(seq Sequence, position int) []float32 {
	if seq.words != nil {
		return seq.words.Row(position)
	}
	return m.words.Row(int(seq.Tokens[position]))
}
