package model

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/language"
	"github.com/memweir/memweir/internal/model/bert"
	"github.com/memweir/memweir/internal/model/hub"
	"github.com/memweir/memweir/internal/model/unigram"
)

// judgeAdapter is what scripts/train-judge writes. The constants below are those that it trains with.
//
//go:embed judge_adapter.safetensors
var judgeAdapter []byte

const (
	textTokens = 126 // of each side
	clsToken   = 1
	sepToken   = 2
	// leastScreen is the screen's probability of a relation under which a pair skips the upper layers.
	leastScreen = 0.02
	// judgeRest keeps each write from trying a model that has just failed to load.
	judgeRest = time.Minute
)

var judgeShape = bert.Shape{Tokens: 2*textTokens + 3, Types: 4, ScreenLayers: 4, Classes: 6}

// Judge is the cross-encoder that says how a new note bears on an old one. It is safe for concurrent use.
type Judge struct {
	source
	reader *once[noteReader]
}

type noteReader struct {
	*openFiles
	tokenizer *unigram.Tokenizer
	network   *bert.Cascade
}

// Notes are an old note and a new one.
type Notes struct {
	Old, New string
	// Cosine is theirs, and Crowd the mean of the new note's with its four other nearest, where one that is lacking counts as 0.
	// Both are on the scale of the default embedder. They set the odds that the texts then move.
	Cosine, Crowd float64
}

// A Relation is the calibrated probability of each way in which a new note can bear on an old one.
type Relation struct {
	Beside   float64 // both are true, and each says something of its own
	Replaces float64
	Conflict float64 // it casts doubt on the old note, or on a part of it
	Same     float64
	Fuller   float64 // it says all that the old note says, and more
	Vaguer   float64 // it says only a part of that
	// Partial says that the model could not read all of both texts.
	Partial bool
	// Foreign says that one of them is not in English, the only language in which the model has been measured.
	Foreign bool
}

// NewJudge checks the options, without using the network or loading the model. A Model of "" is DefaultJudge.
func NewJudge(o LocalOptions) (*Judge, error) {
	source, err := locate(cmp.Or(o.Model, DefaultJudge), o)
	if err != nil {
		return nil, err
	}
	if source.name != DefaultJudge {
		return nil, fmt.Errorf("%q is neither %s nor a copy of it, and the adapter in this binary fits no other base", o.Model, DefaultJudge)
	}
	j := &Judge{source: source}
	j.reader = newOnce(source.name, judgeRest, j.open)
	return j, nil
}

// Name is the base model's.
func (j *Judge) Name() string { return j.name }

// Fetch downloads the base model, unless it is there and intact.
func (j *Judge) Fetch(ctx context.Context) error {
	return j.fetch(ctx, j.tokenizerRepo(weightsFile))
}

// Fetched reports whether a download has finished. The weights come last.
func (j *Judge) Fetched() bool {
	_, err := os.Stat(filepath.Join(j.dir, weightsFile))
	return err == nil && j.dir != ""
}

// Fetching reports whether some process is downloading the model.
func (j *Judge) Fetching() bool { return j.dir != "" && hub.Busy(j.dir) }

// Load downloads the model if need be, and loads it, as Reranker.Load does.
func (j *Judge) Load(ctx context.Context) error { return j.reader.load(ctx) }

// Await loads a model that has been fetched, and otherwise returns ErrUnavailable at once.
// If ctx ends first, the loading goes on.
func (j *Judge) Await(ctx context.Context) error {
	if _, err := j.reader.loaded(); err == nil || !j.Fetched() {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- j.Load(context.WithoutCancel(ctx)) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return j.reader.unavailable(ctx.Err())
	}
}

func (j *Judge) open(ctx context.Context) (*noteReader, error) {
	if err := j.Fetch(ctx); err != nil {
		return nil, err
	}
	files := &openFiles{source: j.source}
	tokenizer, err := converted(files, "judge.tokens", tokenizerInputs, "", func() (*unigram.Tokenizer, error) {
		return unigram.Load(filepath.Join(j.dir, tokenizerFile))
	})
	if err != nil {
		return nil, err
	}
	network, err := convertedNetwork(files, "judge.weights", fmt.Sprint(crc32.ChecksumIEEE(judgeAdapter), judgeShape), func() (*bert.Cascade, error) {
		network, err := bert.LoadCascade(j.dir, judgeAdapter, judgeShape)
		if err == nil && !j.float32 {
			network.Quantize()
		}
		return network, err
	})
	return &noteReader{files, tokenizer, network}, err
}

// Relate reads each pair of an old and a new note. Until the model is loaded it returns ErrUnavailable at once.
func (j *Judge) Relate(ctx context.Context, pairs []Notes) ([]Relation, error) {
	reader, err := j.reader.loaded()
	if err != nil {
		return nil, err
	}
	relations, seqs := make([]Relation, len(pairs)), make([]bert.Sequence, len(pairs))
	closeness := make([]bert.Closeness, len(pairs))
	for i, pair := range pairs {
		seqs[i], relations[i].Partial = reader.frame(pair.Old, pair.New)
		relations[i].Foreign = !language.MayBeEnglish(pair.Old, reader.tokenizer.Knows) || !language.MayBeEnglish(pair.New, reader.tokenizer.Knows)
		closeness[i] = bert.Closeness{float32(pair.Cosine), float32(pair.Crowd)}
	}
	logits, err := reader.network.Logits(ctx, seqs, closeness, float32(math.Log(leastScreen/(1-leastScreen))))
	if err != nil {
		return nil, fmt.Errorf("judge: %w", err)
	}
	for i, l := range logits {
		r := &relations[i]
		if l.Classes == nil {
			r.Beside = 1 / (1 + math.Exp(float64(l.Screen)))
			continue
		}
		p := softmax(l.Classes)
		r.Beside, r.Replaces, r.Conflict, r.Same, r.Fuller, r.Vaguer = p[0], p[1], p[2], p[3], p[4], p[5]
	}
	return relations, nil
}

// frame returns the model's input. A token's type says which note it is in, and whether the other has it too.
func (r *noteReader) frame(oldNote, newNote string) (seq bert.Sequence, partial bool) {
	older, newer := r.tokenizer.Encode(oldNote), r.tokenizer.Encode(newNote)
	partial = max(len(older), len(newer)) > textTokens || slices.Contains(slices.Concat(older, newer), r.tokenizer.Unknown())
	older, newer = passageLike(older, newer), passageLike(newer, older)
	seq = bert.Sequence{Tokens: slices.Concat([]int32{clsToken}, older, []int32{sepToken}, newer, []int32{sepToken})}
	seq.Types = slices.Concat([]int32{0}, shared(older, newer, 0), []int32{0}, shared(newer, older, 2), []int32{2})
	return seq, partial
}

// shared returns base for each token, plus 1 if other has it too.
func shared(tokens, other []int32, base int32) []int32 {
	marks := slices.Repeat([]int32{base}, len(tokens))
	for i, token := range tokens {
		if slices.Contains(other, token) {
			marks[i]++
		}
	}
	return marks
}

// passageLike cuts a long note to the passage that has the most different tokens in common with the other.
func passageLike(tokens, other []int32) []int32 {
	if len(tokens) <= textTokens {
		return tokens
	}
	var best []int32
	most := -1
	for end := textTokens; end < len(tokens)+textTokens/4; end += textTokens / 4 {
		passage := tokens[min(end, len(tokens))-textTokens:][:textTokens]
		common := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(passage))), func(t int32) bool { return !slices.Contains(other, t) })
		if len(common) > most {
			best, most = passage, len(common)
		}
	}
	return best
}

func softmax(logits []float32) []float64 {
	shares, sum, peak := make([]float64, len(logits)), 0.0, slices.Max(logits)
	for i, logit := range logits {
		shares[i] = math.Exp(float64(logit - peak))
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}
