package model

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/memweir/memweir/internal/model/codec"
	"github.com/memweir/memweir/internal/model/unigram"
	"github.com/memweir/memweir/internal/model/wordpiece"
)

// A tokenizer turns text into an embedding model's input.
type tokenizer interface {
	// Encode returns the ids of the whole text, unframed.
	Encode(text string) []int32
	// Frame puts the parts between the tokens that open and close an input.
	Frame(parts ...[]int32) []int32
	// Size is one more than the highest id.
	Size() int
	Transfer(*codec.Codec)
}

// eitherTokenizer keeps which kind it is.
type eitherTokenizer struct{ tokenizer }

func (e *eitherTokenizer) Transfer(c *codec.Codec) {
	_, isUnigram := e.tokenizer.(*unigram.Tokenizer)
	if codec.Value(c, &isUnigram); e.tokenizer == nil {
		if e.tokenizer = new(wordpiece.Tokenizer); isUnigram {
			e.tokenizer = new(unigram.Tokenizer)
		}
	}
	e.tokenizer.Transfer(c)
}

// loadTokenizer tells the two kinds apart by a key that only a unigram model has, since parsing a large vocabulary twice is slow.
func loadTokenizer(dir string) (tokenizer, error) {
	path := filepath.Join(dir, tokenizerFile)
	if text, err := os.ReadFile(path); err == nil && bytes.Contains(text, []byte(`"unk_id"`)) {
		return unigram.Load(path)
	}
	return wordpiece.Load(dir)
}

// stopTokens returns the token of each mark that ends a sentence, as it is after a word.
func stopTokens(t tokenizer) (stops []int32) {
	for _, mark := range sentenceEnds {
		ids := t.Encode("x" + string(mark))
		stops = append(stops, ids[max(len(ids)-1, 0):]...)
	}
	return stops
}
