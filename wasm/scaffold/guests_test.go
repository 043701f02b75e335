package scaffold_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/scaffold"
	"github.com/memweir/memweir/wasm/scaffold/guesttest"
)

func TestANewProjectBuildsAndPassesItsCases(t *testing.T) {
	guesttest.Toolchains(t)
	for _, lang := range []string{"go", "rust", "as"} {
		t.Run(lang, func(t *testing.T) {
			t.Parallel()
			dir := started(t, lang)
			var log bytes.Buffer
			path, err := scaffold.Build(t.Context(), dir, &log)
			if err != nil || path != filepath.Join(dir, "my gate.wasm") {
				t.Fatalf("built %q: %v\n%s", path, err, &log)
			}
			code, err := os.ReadFile(path)
			must(t, err)
			passesCases(t, code, "gate", dir)
		})
	}
}

func TestExamplesPassTheirCases(t *testing.T) {
	for name, hook := range map[string]string{"pinned": "gate", "newer-version": "gate", "project-by-path": "project"} {
		t.Run(name, func(t *testing.T) {
			passesCases(t, guesttest.Example(t, name), hook, filepath.Join("..", "examples", name))
		})
	}
}

// passesCases also checks that hook is the only one the module exports.
func passesCases(t *testing.T, code []byte, hook, dir string) {
	t.Helper()
	pool := wasm.NewPool(wasm.Options{CacheDir: guesttest.CompileCache(t)})
	defer pool.Close()
	if hooks, err := pool.Check(t.Context(), code, nil); err != nil || !slices.Equal(hooks, []string{hook}) {
		t.Fatalf("hooks %v, %v; want only %s", hooks, err, hook)
	}
	var cases []struct {
		Name  string
		Input json.RawMessage
		Want  struct{ Verdict, Project string }
	}
	text, err := os.ReadFile(filepath.Join(dir, "cases.json"))
	must(t, err)
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	module := wasm.Module{
		SHA256: fmt.Sprintf("%x", sha256.Sum256(code)),
		Code:   func(context.Context) ([]byte, error) { return code, nil },
	}
	for _, c := range cases {
		if run := pool.Call(t.Context(), module, hook, c.Input); run.Err != nil || run.Answer != c.Want.Verdict+c.Want.Project {
			t.Errorf("%s: got %+v, want %+v", c.Name, run, c.Want)
		}
	}
}
