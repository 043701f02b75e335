package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

// It downloads only the tokenizer. TestMatchesSentenceTransformers has the weights, in a long run.
func TestTheMultilingualTokenizerMatchesHuggingFace(t *testing.T) {
	var texts []string
	var want struct{ IDs, Planes []string }
	for file, into := range map[string]any{"texts.json": &texts, "unigram_tokens.json": &want} {
		data, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(data, into); err != nil {
			t.Fatal(err)
		}
	}
	local, err := NewLocal(LocalOptions{Model: MultilingualAlias, Dir: cmp.Or(os.Getenv("MEMWEIR_MODEL_DIR"), DefaultDir())})
	if err != nil || local.Name() != MultilingualModel {
		t.Fatalf("the alias gives %v, %v", local, err)
	}
	if err := local.fetch(t.Context(), local.repo(tokenizerFile)); err != nil {
		t.Fatal(err)
	}
	loaded, err := loadTokenizer(local.dir)
	if err != nil {
		t.Fatal(err)
	}
	ids := func(text string) string { return strings.Trim(fmt.Sprint(loaded.Frame(loaded.Encode(text))), "[]") }
	for i, text := range texts {
		if got := ids(text); got != want.IDs[i] {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want.IDs[i])
		}
	}
	if os.Getenv("MEMWEIR_TEST_LONG") != "1" {
		want.Planes = want.Planes[:1]
	}
	for plane, digest := range want.Planes {
		var words []string
		for r := rune(plane) << 16; r < rune(plane+1)<<16; r++ {
			if !utf16.IsSurrogate(r) {
				words = append(words, "a"+string(r)+"b")
			}
		}
		if fmt.Sprintf("%x", sha256.Sum256([]byte(ids(strings.Join(words, " "))))) != digest {
			t.Errorf("a character of plane %d is tokenized differently", plane)
		}
	}
}
