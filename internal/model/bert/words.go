package bert

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/memweir/memweir/internal/model/codec"
	"github.com/memweir/memweir/internal/model/tensor"
)

const wordEmbeddings = "embeddings.word_embeddings.weight"

var (
	errChanged = errors.New("the file has changed since it was loaded")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// wordTable reads word embeddings from the model's file as they are needed. They are half to four
// fifths of the weights, and a text needs few.
type wordTable struct {
	start int64 // in the file
	dtype string
	sums  []uint32 // of each row

	file     *os.File // closed when it is collected
	onChange func(error) error
}

// index notes where the table is in file, and what its rows hold.
func (t *wordTable) index(file *os.File, from *tensorFile, c config) error {
	const rowsAtOnce = 128
	info := from.tensors[wordEmbeddings]
	if _, err := info.count([]int{c.Vocabulary, c.Hidden}); err != nil {
		return fmt.Errorf("tensor %q: %w", wordEmbeddings, err)
	}
	_, dataStart, _ := from.data.Outer()
	*t = wordTable{start: dataStart + info.Offsets[0], dtype: info.Type, file: file, onChange: func(err error) error { return err }}
	rowBytes := c.Hidden * valueBytes[t.dtype]
	buffer := make([]byte, min(rowsAtOnce, c.Vocabulary)*rowBytes)
	for len(t.sums) < c.Vocabulary {
		rows := buffer[:min(rowsAtOnce, c.Vocabulary-len(t.sums))*rowBytes]
		if _, err := file.ReadAt(rows, t.start+int64(len(t.sums))*int64(rowBytes)); err != nil {
			return err
		}
		for row := range slices.Chunk(rows, rowBytes) {
			t.sums = append(t.sums, crc32.Checksum(row, castagnoli))
		}
	}
	return nil
}

func (t *wordTable) transfer(c *codec.Codec) {
	codec.Value(c, &t.start)
	codec.String(c, &t.dtype)
	codec.Array(c, &t.sums)
}

func (t *wordTable) attach(dir string, onChange func(error) error) (err error) {
	if t.onChange = onChange; t.file == nil {
		t.file, err = os.Open(filepath.Join(dir, weightsFile))
	}
	return err
}

// read sets a row of dst for each token.
func (t *wordTable) read(dst tensor.Grid, tokens []int32) error {
	raw := make([]byte, len(dst.Row(0))*valueBytes[t.dtype])
	for i, token := range tokens {
		_, err := t.file.ReadAt(raw, t.start+int64(token)*int64(len(raw)))
		if errors.Is(err, io.EOF) || err == nil && crc32.Checksum(raw, castagnoli) != t.sums[token] {
			return t.onChange(fmt.Errorf("%s: %w", t.file.Name(), errChanged))
		}
		if err != nil {
			return fmt.Errorf("read a word's embedding: %w", err)
		}
		decode(dst.Row(i), raw, t.dtype)
	}
	return nil
}
