package sdk_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/scaffold/guesttest"
)

var languages = []string{"go", "rust", "as"}

func reference(t testing.TB, lang string) (*wasm.Pool, wasm.Module) {
	t.Helper()
	code := guesttest.Reference(t, lang)
	pool := wasm.NewPool(wasm.Options{CacheDir: guesttest.CompileCache(t)})
	t.Cleanup(pool.Close)
	return pool, wasm.Module{
		SHA256: fmt.Sprintf("%x", sha256.Sum256(code)),
		Code:   func(context.Context) ([]byte, error) { return code, nil },
	}
}

func TestReferenceGuests(t *testing.T) {
	for _, lang := range languages {
		t.Run(lang, func(t *testing.T) {
			pool, module := reference(t, lang)
			t.Run("gate vectors", func(t *testing.T) { passesVectors(t, pool, module, "gate") })
			t.Run("project vectors", func(t *testing.T) { passesVectors(t, pool, module, "project") })
			t.Run("any text", rapid.MakeCheck(func(t *rapid.T) { keepsText(t, pool, module) }))
			t.Run("log", func(t *testing.T) {
				if run := pool.Gate(t.Context(), module, wasm.GateInput{Store: "café"}); run.Log != "gate in café\n" {
					t.Errorf("%+v", run)
				}
			})
			t.Run("a config of the wrong type fails and says so", func(t *testing.T) {
				run := pool.Gate(t.Context(), module, wasm.GateInput{Config: json.RawMessage(`{"verdict":7}`)})
				if run.Err == nil || !strings.Contains(run.Log, "string") {
					t.Errorf("%+v", run)
				}
			})
			t.Run("a large memory", func(t *testing.T) {
				metadata, _ := json.Marshal(map[string]string{"page": strings.Repeat("a \"line\"\n", 6000)})
				if run := pool.Gate(t.Context(), module, wasm.GateInput{Old: wasm.Memory{Metadata: metadata}}); run.Answer != "pass" {
					t.Errorf("%+v", run)
				}
			})
		})
	}
}

func passesVectors(t *testing.T, pool *wasm.Pool, module wasm.Module, hook string) {
	files, err := filepath.Glob("../../contracts/wasm-abi/v1/vectors/" + hook + "/*.json")
	if len(files) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	for _, file := range files {
		var vector struct {
			Input  json.RawMessage
			Output struct{ Verdict, Project, Reason string }
		}
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &vector)
		}
		if err != nil {
			t.Fatal(err)
		}
		run, want := pool.Call(t.Context(), module, hook, vector.Input), vector.Output
		if run.Err != nil || run.Answer != want.Verdict+want.Project || run.Reason != want.Reason {
			t.Errorf("%s:\n got %+v\nwant %+v", filepath.Base(file), run, want)
		}
	}
}

func keepsText(t *rapid.T, pool *wasm.Pool, module wasm.Module) {
	text := rapid.StringN(0, 200, -1).Draw(t, "text")
	metadata, _ := json.Marshal(map[string]any{"other": []any{map[string]any{text: -1.5e30}, nil, true}, "note": text})
	run := pool.Gate(t.Context(), module, wasm.GateInput{Old: wasm.Memory{Content: text, Tags: []string{text}, Metadata: metadata}})
	if want := fmt.Sprintf("|%[1]s;;;%[1]s;%[1]s;", text); run.Err != nil || !strings.Contains(run.Reason, want) {
		t.Fatalf("got %q, %v, want %q in it; log: %s", run.Reason, run.Err, want, run.Log)
	}
}

// BenchmarkGate times a call with about 1 KB of input, through a helper, on a fresh instance.
func BenchmarkGate(b *testing.B) {
	memory := wasm.Memory{Content: strings.Repeat("The API runs on Postgres 16. ", 11), Tags: []string{"database"}}
	input := wasm.GateInput{Old: memory, New: memory}
	for _, lang := range languages {
		b.Run(lang, func(b *testing.B) {
			pool, module := reference(b, lang)
			call := func() {
				if run := pool.Gate(b.Context(), module, input); run.Err != nil {
					b.Fatal(run.Err)
				}
			}
			call()
			for b.Loop() {
				call()
			}
		})
	}
}
