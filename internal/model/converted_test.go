package model_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
)

const someText = "The backups go to cold storage."

func requireDefaultVector(t *testing.T, options model.LocalOptions) *model.Local {
	t.Helper()
	local := loadWith(t, options)
	if !slices.Equal(embedQuery(t, local, someText), embedQuery(t, modeltest.Embedder(t), someText)) {
		t.Fatal("the vector differs from that of the shared copy")
	}
	return local
}

func only(t *testing.T, modelsDir, name string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(modelsDir, ".folders", "*", name))
	if len(paths) != 1 {
		t.Fatalf("the cache has %q for %s", paths, name)
	}
	return paths[0]
}

func stat(t *testing.T, path string) os.FileInfo {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info
}

// flip changes one byte in place, and sets the file's time back.
func flip(t *testing.T, path string, at int64) {
	t.Helper()
	before := stat(t, path)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	must(t, err)
	b := make([]byte, 1)
	_, err = file.ReadAt(b, at)
	must(t, err)
	_, err = file.WriteAt([]byte{^b[0]}, at)
	must(t, errors.Join(err, file.Close(), os.Chtimes(path, before.ModTime(), before.ModTime())))
}

func TestConvertedFilesAreOnlyACache(t *testing.T) {
	options := model.LocalOptions{Model: variant(t, nil), Dir: t.TempDir()}
	var starts sync.WaitGroup
	errs := make([]error, 2)
	for i := range errs {
		local, err := model.NewLocal(options)
		must(t, err)
		starts.Go(func() { errs[i] = local.Load(t.Context()) })
	}
	starts.Wait()
	must(t, errors.Join(errs...))
	weights, tokens := only(t, options.Dir, "embedder.weights*"), only(t, options.Dir, "embedder.tokens*")
	first := stat(t, weights)
	if requireDefaultVector(t, options); !os.SameFile(first, stat(t, weights)) {
		t.Error("a second start converted again")
	}

	seed := rand.Uint64()
	t.Log("seed", seed)
	r := rand.New(rand.NewPCG(seed, 0))
	flip(t, weights, r.Int64N(first.Size()-64))
	must(t, os.Truncate(tokens, r.Int64N(stat(t, tokens).Size())))
	running := requireDefaultVector(t, options)
	if os.SameFile(first, stat(t, weights)) {
		t.Error("a damaged file was kept")
	}

	must(t, os.Truncate(weights, 0)) // under a model that has it mapped
	must(t, running.Load(t.Context()))
	embedQuery(t, running, someText)

	options.Dir = filepath.Join(weights, "no folder")
	requireDefaultVector(t, options)
}

// wordOffset returns where a token's embedding starts in the default model's file.
func wordOffset(t *testing.T, weights []byte, token int64) int64 {
	t.Helper()
	var header map[string]struct {
		Offsets [2]int64 `json:"data_offsets"`
	}
	end := 8 + int64(binary.LittleEndian.Uint32(weights))
	must(t, json.Unmarshal(weights[8:end], &header))
	return end + header["embeddings.word_embeddings.weight"].Offsets[0] + token*384*4
}

func TestAChangedModelFileIsNoticed(t *testing.T) {
	weights, err := os.ReadFile(filepath.Join(defaultFolder(t), "model.safetensors"))
	must(t, err)
	options := model.LocalOptions{Model: variant(t, map[string]string{"model.safetensors": string(weights)}), Dir: t.TempDir()}
	running := requireDefaultVector(t, options)

	flip(t, filepath.Join(options.Model, "model.safetensors"), wordOffset(t, weights, 101)) // of [CLS]
	_, err = running.EmbedQuery(t.Context(), someText)
	wantUnavailable(t, err, "has changed")
	wantUnavailable(t, running.Load(t.Context()), "restart")

	if unknown := loadWith(t, options); unknown.Name() == model.DefaultModel || !unknown.Quantized() {
		t.Errorf("the changed model is named %s, and int8 is %v", unknown.Name(), unknown.Quantized())
	}
}
