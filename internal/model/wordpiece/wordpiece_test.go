package wordpiece

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/memweir/memweir/internal/model/hub"
)

const uncased = "sentence-transformers/all-MiniLM-L6-v2"

// published fetches a real tokenizer into a cache of its own, beside the models.
func published(t testing.TB, name string) *Tokenizer {
	t.Helper()
	cache, _ := os.UserCacheDir()
	models := cmp.Or(os.Getenv("MEMWEIR_MODEL_DIR"), filepath.Join(cache, "memweir", "models"))
	dir := filepath.Join(models, "test-tokenizers", name)
	if err := hub.Fetch(t.Context(), dir, hub.Repo{Name: name, Files: []hub.File{{Path: "tokenizer.json"}}}, nil); err != nil {
		t.Fatal(err)
	}
	tokenizer, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func readTestdata[T any](t testing.TB, file string) (value T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", file))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

type reference map[string]struct{ IDs, Planes []string }

func spacedIDs(t *Tokenizer, text string) string {
	return strings.Trim(fmt.Sprint(t.Frame(t.Encode(text))), "[]")
}

func TestMatchesHuggingFace(t *testing.T) {
	texts := readTestdata[[]string](t, "texts.json")
	for name, want := range readTestdata[reference](t, "tokens.json") {
		tokenizer := published(t, name)
		for i, text := range texts {
			if got := spacedIDs(tokenizer, text); got != want.IDs[i] {
				t.Errorf("%s, %q:\n got %s\nwant %s", name, text, got, want.IDs[i])
			}
		}
	}
}

func TestEveryCharacterMatchesHuggingFace(t *testing.T) {
	for name, want := range readTestdata[reference](t, "tokens.json") {
		tokenizer, planes := published(t, name), want.Planes
		if os.Getenv("MEMWEIR_TEST_LONG") != "1" {
			planes = planes[:2]
		}
		for plane, digest := range planes {
			ids := spacedIDs(tokenizer, everyCharacter(rune(plane)))
			if fmt.Sprintf("%x", sha256.Sum256([]byte(ids))) != digest {
				t.Errorf("%s: a character of plane %d is tokenized differently", name, plane)
			}
		}
	}
}

func everyCharacter(plane rune) string {
	var words []string
	for r := plane << 16; r < (plane+1)<<16; r++ {
		if !utf16.IsSurrogate(r) {
			words = append(words, "a"+string(r)+"b")
		}
	}
	return strings.Join(words, " ")
}

func TestSpecialTokensStayText(t *testing.T) {
	tokenizer := published(t, uncased)
	got, want := tokenizer.Encode("[CLS]a[SEP][MASK]"), tokenizer.Encode("[ cls ] a [ sep ] [ mask ]")
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestVocabularyFile(t *testing.T) {
	for config, want := range map[string]string{
		`{}`:                       "1 3 4 2",
		`{"do_lower_case": false}`: "1 5 4 2",
		`{"strip_accents": false}`: "1 0 2",
	} {
		tokenizer, err := Load(folder(t, map[string]string{
			"vocab.txt":             "[UNK]\r\n[CLS]\r\n[SEP]\r\ncafe\r\n##s\r\nCafé\r\n",
			"tokenizer_config.json": config,
		}))
		if err != nil {
			t.Fatal(err)
		}
		if got := spacedIDs(tokenizer, "Cafés"); got != want {
			t.Errorf("with %s: got %s, want %s", config, got, want)
		}
	}
}

func TestOtherTokenizersAreRefused(t *testing.T) {
	for cause, files := range map[string]map[string]string{
		"Unigram":               {"tokenizer.json": `{"model": {"type": "Unigram", "vocab": [["a", -1.5]]}}`},
		"ByteLevel":             {"tokenizer.json": `{"pre_tokenizer": {"type": "ByteLevel"}, "model": {"vocab": {}}}`},
		"BertJapaneseTokenizer": {"vocab.txt": "", "tokenizer_config.json": `{"tokenizer_class": "BertJapaneseTokenizer"}`},
		"no [UNK]":              {"vocab.txt": "<unk>\n"},
		"no tokenizer.json":     {},
	} {
		if _, err := Load(folder(t, files)); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrUnsupported naming %s", err, cause)
		}
	}
}

func FuzzEncode(f *testing.F) {
	tokenizer := published(f, uncased)
	for _, text := range readTestdata[[]string](f, "texts.json") {
		f.Add(text[:min(len(text), 200)], "[SEP]\xff")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		ids := tokenizer.Encode(a + " " + b)
		if apart := append(tokenizer.Encode(a), tokenizer.Encode(b)...); !slices.Equal(ids, apart) {
			t.Errorf("together %v, apart %v", ids, apart)
		}
		if len(ids) > len(a)+len(b) {
			t.Errorf("%d tokens from %d bytes", len(ids), len(a)+len(b))
		}
		if slices.Contains(ids, tokenizer.cls) || slices.Contains(ids, tokenizer.sep) {
			t.Errorf("text became a special token: %v", ids)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`{"normalizer": {"type": "BertNormalizer"}, "pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"continuing_subword_prefix": "##", "max_input_chars_per_word": 9,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "##": 4, "##a": 5}}}`, "aa b\xff")
	f.Fuzz(func(t *testing.T, description, text string) {
		tokenizer, err := parse([]byte(description))
		if err != nil {
			return
		}
		for _, id := range tokenizer.Frame(tokenizer.Encode(text)) {
			if id < 0 || int(id) >= tokenizer.Size() {
				t.Errorf("id %d is outside a vocabulary of %d", id, tokenizer.Size())
			}
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	tokenizer := published(b, uncased)
	text := strings.Join(readTestdata[[]string](b, "texts.json"), " ")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tokenizer.Encode(text)
	}
}
