// Package unigram is SentencePiece's unigram tokenizer, as DeBERTa-v3 and XLM-R use it. It gives the
// token ids that Hugging Face's tokenizers library gives, except that a special token spelled out in the
// text, such as "[SEP]", is ordinary text.
package unigram

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/model/codec"
	"github.com/memweir/memweir/internal/model/vocab"
)

const (
	wordStart = "▁"
	// unknownPenalty puts a character that no piece has below the rarest piece.
	unknownPenalty = 10
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	pieces       vocab.Table
	scores       []float64 // by id
	longestPiece int       // in bytes
	unknown      piece
	normalizer   charMap
	first, last  int32 // of an input
}

type piece struct {
	id    int32
	score float64 // the log of its probability
}

// Transfer writes t, or reads it into a zero Tokenizer.
func (t *Tokenizer) Transfer(c *codec.Codec) {
	t.pieces.Transfer(c)
	codec.Array(c, &t.scores)
	codec.Value(c, &t.longestPiece)
	codec.Value(c, &t.unknown)
	codec.Array(c, &t.normalizer.trie)
	codec.String(c, &t.normalizer.replacements)
	codec.Value(c, &t.first)
	codec.Value(c, &t.last)
}

// Load reads a tokenizer.json.
func Load(path string) (*Tokenizer, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(text []byte) (*Tokenizer, error) {
	var file struct {
		Normalizer normalizer
		Model      struct {
			Type    string
			Unknown int32 `json:"unk_id"`
			Vocab   [][2]any
		}
	}
	if err := json.Unmarshal(text, &file); err != nil || file.Model.Type != "Unigram" {
		return nil, fmt.Errorf("not a unigram tokenizer (its type is %q)", file.Model.Type)
	}
	vocabulary := file.Model.Vocab
	t := &Tokenizer{scores: make([]float64, len(vocabulary)), unknown: piece{id: file.Model.Unknown}}
	ids := make(map[string]int32, len(vocabulary))
	if t.unknown.id < 0 || int(t.unknown.id) >= t.Size() {
		return nil, fmt.Errorf("unk_id %d is outside the vocabulary", t.unknown.id)
	}
	for id, entry := range vocabulary {
		spelling, _ := entry[0].(string)
		if score, _ := entry[1].(float64); score < 0 { // special tokens score 0
			ids[spelling], t.scores[id] = int32(id), score
			t.longestPiece, t.unknown.score = max(t.longestPiece, len(spelling)), min(t.unknown.score, score)
		} else if spelling == "<s>" || spelling == "[CLS]" {
			t.first = int32(id)
		} else if spelling == "</s>" || spelling == "[SEP]" {
			t.last = int32(id)
		}
	}
	t.pieces = vocab.New(len(ids), maps.All(ids))
	t.unknown.score -= unknownPenalty
	table, err := file.Normalizer.table()
	if err != nil {
		return nil, err
	}
	t.normalizer, err = parseCharMap(table)
	return t, err
}

// Size is one more than the highest token id.
func (t *Tokenizer) Size() int { return len(t.scores) }

// Unknown is the id that stands for a run of characters that no piece has.
func (t *Tokenizer) Unknown() int32 { return t.unknown.id }

// Encode returns the ids of the whole text, unframed.
func (t *Tokenizer) Encode(text string) (ids []int32) {
	for word := range strings.FieldsSeq(t.normalizer.apply(text)) {
		ids = append(ids, t.split(wordStart+word)...)
	}
	return ids
}

// Frame returns the parts in order, between the tokens that open and close the model's input.
func (t *Tokenizer) Frame(parts ...[]int32) []int32 {
	return slices.Concat([]int32{t.first}, slices.Concat(parts...), []int32{t.last})
}

// Knows reports whether a word is one piece.
func (t *Tokenizer) Knows(word string) bool {
	_, known := t.pieces.Find(wordStart + word)
	return known
}

func (t *Tokenizer) piece(spelling string) (piece, bool) {
	id, known := t.pieces.Find(spelling)
	if !known {
		return piece{}, false
	}
	return piece{id, t.scores[id]}, true
}

// split returns the most probable pieces of a word, by Viterbi's algorithm.
func (t *Tokenizer) split(word string) (ids []int32) {
	type path struct {
		score float64
		start int   // of its last piece
		id    int32 // of its last piece
	}
	best := slices.Repeat([]path{{score: math.Inf(-1)}}, len(word)+1) // by the byte at which it ends
	best[0].score = 0
	for start, r := range word {
		for end := start + 1; end <= min(len(word), start+max(t.longestPiece, utf8.UTFMax)); end++ {
			p, known := t.piece(word[start:end])
			if !known && end == start+utf8.RuneLen(r) {
				p, known = t.unknown, true
			}
			if score := best[start].score + p.score; known && score > best[end].score {
				best[end] = path{score, start, p.id}
			}
		}
	}
	for end := len(word); end > 0; end = best[end].start {
		if id := best[end].id; id != t.unknown.id || len(ids) == 0 || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids)
	return ids
}
