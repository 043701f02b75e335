package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	shortestText = 100 // bytes
	fullText     = 220 // a text ends with the word that reaches this length
	queryWords   = 8
)

// A harvest is distinct passages of prose from Go comments.
type harvest struct {
	texts []string
	seen  map[string]bool
}

// goComments returns n passages in a fixed shuffle: GOROOT's, then the module cache's as needed.
func goComments(n int) ([]string, error) {
	roots, err := exec.Command("go", "env", "GOROOT", "GOMODCACHE").Output()
	if err != nil {
		return nil, err
	}
	h := harvest{seen: map[string]bool{}}
	for root := range strings.Lines(string(roots)) {
		if err := h.walk(strings.TrimSpace(root), n); err != nil {
			return nil, err
		}
	}
	if len(h.texts) < n {
		return nil, fmt.Errorf("GOROOT and the module cache hold %d passages, and %d are needed; run scripts/lint, which downloads more modules", len(h.texts), n)
	}
	texts := h.texts[:n]
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	return texts, nil
}

func (h *harvest) walk(root string, n int) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case len(h.texts) >= n:
			return fs.SkipAll
		case err != nil || entry.IsDir() || filepath.Ext(path) != ".go":
			return err
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		h.read(string(source))
		return err
	})
}

// read cuts each run of line comments into passages.
func (h *harvest) read(source string) {
	var passage []byte
	for line := range strings.Lines(source + "\n\n") {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "//")
		if !ok {
			h.keep(passage)
			passage = passage[:0]
			continue
		}
		for word := range strings.FieldsSeq(comment) {
			if passage = append(append(passage, word...), ' '); len(passage) > fullText {
				h.keep(passage)
				passage = passage[:0]
			}
		}
	}
}

// keep drops tables, code, and passages whose letters repeat those of an earlier one.
func (h *harvest) keep(passage []byte) {
	if len(passage) < shortestText {
		return
	}
	text := strings.TrimSpace(string(passage))
	letters := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	prose := 3*len(letters) >= 2*len(text) && strings.Count(text, " ") > queryWords
	if prose && !h.seen[letters] && strings.IndexFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) < 0 {
		h.seen[letters] = true
		h.texts = append(h.texts, text)
	}
}

func asQuery(text string) string { return strings.Join(strings.Fields(text)[:queryWords], " ") }
