package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

const (
	corpusSize = 100_000
	queryCount = 1_000
	partSize   = 5_000
	textsStore = "texts"
)

// A passage is a line that `memweir import` takes.
type passage struct {
	Content string         `json:"content"`
	Project string         `json:"project,omitempty"`
	Vector  *passageVector `json:"vector,omitempty"`
}

type passageVector struct {
	Model     string `json:"model"`
	Dimension int    `json:"dimension"`
	Base64    []byte `json:"base64"` // little-endian int16
}

// cachePath names a file in the folder that outlasts a run.
func cachePath(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "memweir", "bench")
	return filepath.Join(folder, name), os.MkdirAll(folder, 0o700)
}

// cachedFile returns the path of a file of the cache, after making it if it is missing.
func cachedFile(name string, create func(path string) error) (string, error) {
	path, err := cachePath(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	partial := fmt.Sprint(path, ".partial", os.Getpid())
	defer os.RemoveAll(partial)
	if err := create(partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

func cachedPassages(name string, create func() ([]passage, error)) ([]passage, error) {
	path, err := cachedFile(name, func(path string) error {
		passages, err := create()
		if err != nil {
			return err
		}
		return writeLines(path, passages)
	})
	if err != nil {
		return nil, err
	}
	return readLines[passage](path)
}

func writeLines[T any](path string, records []T) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	encoder := json.NewEncoder(buffer)
	for i := 0; err == nil && i < len(records); i++ {
		err = encoder.Encode(records[i])
	}
	return errors.Join(err, buffer.Flush(), file.Close())
}

// corpusTexts has no vectors. The queries follow the corpus, and come from passages outside it.
func corpusTexts() ([]passage, error) {
	return cachedPassages("texts.jsonl", func() (passages []passage, err error) {
		texts, err := goComments(corpusSize + queryCount)
		for i, text := range texts {
			if i >= corpusSize {
				text = asQuery(text)
			}
			passages = append(passages, passage{Content: text})
		}
		return passages, err
	})
}

// plainTexts returns the first n texts, without vectors.
func plainTexts(n int) ([]passage, error) {
	if n > corpusSize {
		return nil, fmt.Errorf("a store without a model holds at most %d memories", corpusSize)
	}
	texts, err := corpusTexts()
	if err != nil {
		return nil, err
	}
	return texts[:n], nil
}

// corpus returns the first n texts, with the default model's vectors. Beyond l.real they are perturbed copies.
func (l *lab) corpus(n int) (passages []passage, err error) {
	own := min(n, l.real)
	for from := 0; from < own; from += partSize {
		part, err := l.embedded(fmt.Sprintf("part-%02d.jsonl", from/partSize), from, from+partSize)
		if err != nil {
			return nil, err
		}
		passages = append(passages, part...)
	}
	passages = passages[:own]
	random := rand.New(rand.NewPCG(3, 4))
	for i := own; i < n; i++ {
		passages = append(passages, passages[i%own].perturbed(i/own, random))
	}
	return passages, nil
}

// perturbed adds a word to the text, and noise to the vector that leaves a cosine of about 0.9.
func (p passage) perturbed(variant int, random *rand.Rand) passage {
	vector := *p.Vector
	values, squares := make([]float64, vector.Dimension), 0.0
	noise := math.MaxInt16 / 2 / math.Sqrt(float64(vector.Dimension))
	for i := range values {
		values[i] = float64(int16(binary.LittleEndian.Uint16(vector.Base64[2*i:]))) + noise*random.NormFloat64()
		squares += values[i] * values[i]
	}
	vector.Base64 = make([]byte, 2*len(values))
	for i, x := range values {
		binary.LittleEndian.PutUint16(vector.Base64[2*i:], uint16(int16(math.Round(x*math.MaxInt16/math.Sqrt(squares)))))
	}
	return passage{Content: fmt.Sprintf("%s v%d", p.Content, variant), Vector: &vector}
}

// queries returns short queries, with the default model's vectors.
func (l *lab) queries() ([]passage, error) {
	return l.embedded("queries.jsonl", corpusSize, corpusSize+queryCount)
}

func (l *lab) embedded(name string, from, to int) ([]passage, error) {
	return cachedPassages(name, func() ([]passage, error) {
		texts, err := corpusTexts()
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(os.Stderr, "Embedding %s, for this run and later ones\n", name)
		return l.embedByImport(texts[from:to])
	})
}

func (l *lab) embedByImport(texts []passage) ([]passage, error) {
	machine, err := l.newMachine([]string{textsStore})
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(machine.Home)
	in, out := filepath.Join(machine.Home, "in.jsonl"), filepath.Join(machine.Home, "out.jsonl")
	if err := writeLines(in, texts); err != nil {
		return nil, err
	}
	for _, args := range [][]string{{"import", in, "--strategy", "append"}, {"export", out, "--vectors"}} {
		if _, err := machine.Run(append(args, "--store", textsStore)...); err != nil {
			return nil, err
		}
	}
	lines, err := readLines[passage](out)
	lines = slices.DeleteFunc(lines, func(p passage) bool { return p.Vector == nil })
	if err == nil && len(lines) != len(texts) {
		err = fmt.Errorf("%d texts were imported, and the export has %d vectors", len(texts), len(lines))
	}
	return lines, err
}

// prepareCorpus fills the cache, which other suites otherwise do on first use.
func prepareCorpus(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	passages, err := l.corpus(l.large)
	if err != nil {
		return err
	}
	bytes := 0
	for _, p := range passages {
		bytes += len(p.Content)
	}
	fmt.Printf("%d texts of %d bytes on average, and %d queries\n", len(passages), bytes/len(passages), len(queries))
	return nil
}
