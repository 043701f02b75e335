package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/model/vocab"
)

// ErrUnsupported means that a model tokenizes in some other way than BERT.
var ErrUnsupported = errors.New("only models with BERT's WordPiece tokenizer or a unigram one are supported")

// Load reads a model folder's tokenizer.json or, failing that, its vocab.txt.
func Load(dir string) (*Tokenizer, error) {
	data, err := os.ReadFile(filepath.Join(dir, "tokenizer.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return loadVocabulary(dir)
	}
	if err != nil {
		return nil, err
	}
	tokenizer, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	return tokenizer, nil
}

// description is the part of tokenizer.json that decides the ids.
type description struct {
	AddedTokens []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer struct {
		Type               string
		CleanText          bool  `json:"clean_text"`
		HandleChineseChars bool  `json:"handle_chinese_chars"`
		StripAccents       *bool `json:"strip_accents"`
		Lowercase          bool
	}
	PreTokenizer struct{ Type string } `json:"pre_tokenizer"`
	Model        struct {
		Type        string          // absent from older files
		Prefix      string          `json:"continuing_subword_prefix"`
		LongestWord int             `json:"max_input_chars_per_word"`
		Vocab       json.RawMessage // its shape depends on Type
	}
}

const (
	continuationMark   = "##"
	defaultLongestWord = 100
)

func parse(data []byte) (*Tokenizer, error) {
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	var vocabulary map[string]int32
	if err := json.Unmarshal(d.Model.Vocab, &vocabulary); err != nil {
		return nil, fmt.Errorf("vocab: %w", err)
	}
	n := d.Normalizer
	return build(vocabulary, d.Model.LongestWord, normalizer{
		clean:           n.CleanText,
		splitIdeographs: n.HandleChineseChars,
		stripAccents:    stripsAccents(n.StripAccents, n.Lowercase),
		lowercase:       n.Lowercase,
	})
}

func (d *description) check() error {
	if d.Model.Type != "" && d.Model.Type != "WordPiece" {
		return fmt.Errorf("the tokenizer is %q: %w", d.Model.Type, ErrUnsupported)
	}
	if d.Normalizer.Type != "BertNormalizer" || d.PreTokenizer.Type != "BertPreTokenizer" || d.Model.Prefix != continuationMark {
		return fmt.Errorf("text is prepared by %q and split by %q: %w", d.Normalizer.Type, d.PreTokenizer.Type, ErrUnsupported)
	}
	for _, token := range d.AddedTokens {
		if !token.Special {
			return fmt.Errorf("the token %q was added to the vocabulary: %w", token.Content, ErrUnsupported)
		}
	}
	return nil
}

// stripsAccents applies BERT's default: uncased models drop accents.
func stripsAccents(setting *bool, lowercase bool) bool {
	if setting == nil {
		return lowercase
	}
	return *setting
}

// loadVocabulary reads the older layout: one token a line, and settings apart.
func loadVocabulary(dir string) (*Tokenizer, error) {
	data, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no tokenizer.json or vocab.txt: %w", ErrUnsupported)
	}
	if err != nil {
		return nil, err
	}
	n, err := loadNormalizer(dir)
	if err != nil {
		return nil, fmt.Errorf("tokenizer_config.json: %w", err)
	}
	vocabulary := map[string]int32{}
	var id int32
	for line := range strings.Lines(string(data)) {
		vocabulary[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	return build(vocabulary, defaultLongestWord, n)
}

func loadNormalizer(dir string) (normalizer, error) {
	config := struct {
		Class        string `json:"tokenizer_class"`
		Lowercase    bool   `json:"do_lower_case"`
		Chinese      bool   `json:"tokenize_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"`
	}{Class: "BertTokenizer", Lowercase: true, Chinese: true}
	data, err := os.ReadFile(filepath.Join(dir, "tokenizer_config.json"))
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return normalizer{}, err
	}
	if !strings.HasPrefix(config.Class, "BertTokenizer") {
		return normalizer{}, fmt.Errorf("the tokenizer is %q: %w", config.Class, ErrUnsupported)
	}
	return normalizer{
		clean:           true,
		splitIdeographs: config.Chinese,
		stripAccents:    stripsAccents(config.StripAccents, config.Lowercase),
		lowercase:       config.Lowercase,
	}, nil
}

func build(vocabulary map[string]int32, longestWord int, n normalizer) (*Tokenizer, error) {
	for _, token := range []string{"[UNK]", "[CLS]", "[SEP]"} {
		if _, ok := vocabulary[token]; !ok {
			return nil, fmt.Errorf("the vocabulary has no %s: %w", token, ErrUnsupported)
		}
	}
	t := &Tokenizer{rules: rules{
		normalizer: n, longestWord: longestWord,
		unknown: vocabulary["[UNK]"], cls: vocabulary["[CLS]"], sep: vocabulary["[SEP]"],
	}}
	continuations := map[string]int32{}
	for piece, id := range vocabulary {
		if id < 0 {
			return nil, fmt.Errorf("the token %q has a negative id", piece)
		}
		t.size = max(t.size, int(id)+1)
		t.longestPiece = max(t.longestPiece, len(piece))
		if rest, ok := strings.CutPrefix(piece, continuationMark); ok {
			continuations[rest] = id
		}
	}
	t.starts, t.continuations = vocab.New(len(vocabulary), maps.All(vocabulary)), vocab.New(len(continuations), maps.All(continuations))
	return t, nil
}
