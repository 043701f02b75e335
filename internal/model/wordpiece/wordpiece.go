// Package wordpiece is BERT's tokenizer. It gives the token ids that Hugging
// Face's tokenizers library gives, except that a special token spelled out in
// the text, such as "[SEP]", is ordinary text.
package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/model/codec"
	"github.com/memweir/memweir/internal/model/vocab"
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	starts        vocab.Table // pieces that begin a word
	continuations vocab.Table // pieces that follow another, without their "##"
	rules
}

// rules is the part of a Tokenizer that holds no pointer.
type rules struct {
	normalizer
	longestPiece int // in bytes
	longestWord  int // in characters; a longer word is unknown
	size         int

	unknown, cls, sep int32
}

// Transfer writes t, or reads it into a zero Tokenizer.
func (t *Tokenizer) Transfer(c *codec.Codec) {
	t.starts.Transfer(c)
	t.continuations.Transfer(c)
	codec.Value(c, &t.rules)
}

// Size is one more than the highest token id.
func (t *Tokenizer) Size() int { return t.size }

// Frame returns [CLS], the parts in order, and [SEP]: the model's input.
func (t *Tokenizer) Frame(parts ...[]int32) []int32 {
	framed := []int32{t.cls}
	for _, part := range parts {
		framed = append(framed, part...)
	}
	return append(framed, t.sep)
}

// FramePair returns two texts as one input, and for each token which of the two it belongs to.
func (t *Tokenizer) FramePair(first, second []int32) (tokens, types []int32) {
	tokens = t.Frame(first, []int32{t.sep}, second)
	types = make([]int32, len(tokens))
	for i := len(first) + 2; i < len(types); i++ {
		types[i] = 1
	}
	return tokens, types
}

// Encode returns the ids of the whole text, unframed. Invalid UTF-8 is dropped.
func (t *Tokenizer) Encode(text string) []int32 {
	normal := t.normalize(text)
	ids := make([]int32, 0, len(normal)/4+1)
	start := 0
	for at, r := range normal {
		punctuation := isPunctuation(r)
		if !punctuation && !unicode.IsSpace(r) {
			continue
		}
		ids = t.appendWord(ids, normal[start:at])
		start = at + utf8.RuneLen(r)
		if punctuation {
			ids = t.appendWord(ids, normal[at:start])
		}
	}
	return t.appendWord(ids, normal[start:])
}

// appendWord splits a word greedily. If any part is unknown, the whole word is.
func (t *Tokenizer) appendWord(ids []int32, word string) []int32 {
	if len(word) > t.longestWord && utf8.RuneCountInString(word) > t.longestWord {
		return append(ids, t.unknown)
	}
	before := len(ids)
	for pieces := &t.starts; word != ""; pieces = &t.continuations {
		id, length := longestPrefix(pieces, word[:min(len(word), t.longestPiece)])
		if length == 0 {
			return append(ids[:before], t.unknown)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

// longestPrefix finds the longest piece that word starts with. Pieces are
// whole characters, so a prefix cut inside a character never matches.
func longestPrefix(pieces *vocab.Table, word string) (id int32, length int) {
	for length = len(word); length > 0; length-- {
		if id, ok := pieces.Find(word[:length]); ok {
			return id, length
		}
	}
	return 0, 0
}
