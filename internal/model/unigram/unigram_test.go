package unigram

import (
	"slices"
	"testing"
)

const small = `{"model": {"type": "Unigram", "unk_id": 1, "vocab": [["[SEP]", 0], ["[UNK]", 0],
	["▁", -2], ["a", -3], ["b", -3], ["▁a", -1], ["ab", -1.5], ["▁ab", -9], ["é", -4]]}}`

func TestTheLikeliestPiecesWin(t *testing.T) {
	tokenizer, err := parse([]byte(small))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int32{
		"":       nil,
		"ab":     {2, 6}, // not the longest piece, nor the greedy ▁a b
		" a\tb ": {5, 2, 4},
		"a世界b":   {5, 1, 4},
		"éa":     {2, 8, 3},
		"[SEP]":  {2, 1},
	} {
		if got := tokenizer.Encode(text); !slices.Equal(got, want) {
			t.Errorf("%q: %v, want %v", text, got, want)
		}
	}
}

func FuzzEncode(f *testing.F) {
	f.Add(small, "ab \xff世界 e\u0301")
	f.Add(`{"model": {"type": "Unigram", "vocab": [[1, "a"]]}}`, "a")
	f.Add(`{"normalizer": {"type": "Precompiled", "precompiled_charsmap": "CAAAAACAAQBhAQAAYgA="}, `+small[1:], "ab")
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := parse([]byte(file))
		if err != nil {
			return
		}
		for _, id := range tokenizer.Encode(text) {
			if id < 0 || int(id) >= tokenizer.Size() {
				t.Fatalf("id %d is outside the vocabulary", id)
			}
		}
	})
}
