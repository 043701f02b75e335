package main

import (
	"bytes"
	"encoding/json"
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

// commentedModules are read in this order, after GOROOT. The last one alone could fill the corpus.
var commentedModules = []string{
	"golang.org/x/tools@v0.53.0",
	"gonum.org/v1/gonum@v0.17.0",
	"google.golang.org/grpc@v1.85.0",
	"github.com/cockroachdb/pebble@v1.1.5",
	"k8s.io/api@v0.37.2",
	"k8s.io/apiserver@v0.37.2",
	"tailscale.com@v1.102.5",
	"github.com/aws/aws-sdk-go@v1.55.8",
}

func goRoot() (string, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	return strings.TrimSpace(string(goroot)), err
}

// sourceFolders downloads commentedModules, without making them dependencies.
func sourceFolders() ([]string, error) {
	goroot, err := goRoot()
	if err != nil {
		return nil, err
	}
	download := exec.Command("go", append([]string{"mod", "download", "-json"}, commentedModules...)...)
	download.Dir = os.TempDir()
	output, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("downloading the corpus's modules: %w\n%s", err, output)
	}
	folders := []string{goroot}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var module struct{ Dir string }
		if err := decoder.Decode(&module); err != nil {
			return nil, err
		}
		folders = append(folders, module.Dir)
	}
	return folders, nil
}

// goComments returns n passages in a fixed shuffle.
func goComments(n int) ([]string, error) {
	folders, err := sourceFolders()
	if err != nil {
		return nil, err
	}
	return commentsIn(folders, n)
}

func commentsIn(folders []string, n int) ([]string, error) {
	h := harvest{seen: map[string]bool{}}
	for _, folder := range folders {
		if err := h.walk(folder, n); err != nil {
			return nil, err
		}
		fmt.Fprintf(os.Stderr, "%d passages after %s\n", len(h.texts), filepath.Base(folder))
	}
	if len(h.texts) < n {
		return nil, fmt.Errorf("the sources hold %d passages, and %d are needed", len(h.texts), n)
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
