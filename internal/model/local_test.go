package model_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/vec"
)

func defaultFolder(t *testing.T) string {
	t.Helper()
	modeltest.Embedder(t)
	return filepath.Join(modeltest.Dir(), strings.ReplaceAll(model.DefaultModel, "/", "--"))
}

// variant is a folder with the default model's essential files, and changes.
func variant(t *testing.T, changes map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "1_Pooling"), 0o700))
	for file, content := range changes {
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600))
	}
	for _, file := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		if _, changed := changes[file]; !changed {
			must(t, os.Symlink(filepath.Join(defaultFolder(t), file), filepath.Join(dir, file)))
		}
	}
	return dir
}

func wantUnavailable(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, model.ErrUnavailable) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want ErrUnavailable naming %q", err, cause)
	}
}

func TestLoadFailsThenRecovers(t *testing.T) {
	files := http.FileServer(http.Dir(defaultFolder(t)))
	var requests atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		r.URL.Path = regexp.MustCompile(`.*/resolve/\w+`).ReplaceAllString(r.URL.Path, "")
		files.ServeHTTP(w, r)
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	local, err := model.NewLocal(model.LocalOptions{Dir: t.TempDir()})
	must(t, err)

	_, err = local.EmbedQuery(t.Context(), "early")
	wantUnavailable(t, err, "not loaded")
	wantUnavailable(t, local.Load(t.Context()), "502")
	_, err = local.EmbedDocuments(t.Context(), []string{"still early"})
	wantUnavailable(t, err, "502")

	var group sync.WaitGroup
	errs := make([]error, 4)
	for i := range errs {
		group.Go(func() { errs[i] = local.Load(t.Context()) })
	}
	group.Wait()
	must(t, errors.Join(errs...))
	embedQuery(t, local, "now")
	if got := requests.Load(); got != 7 {
		t.Errorf("%d requests, want the failure and one for each of 6 files", got)
	}
}

func TestNames(t *testing.T) {
	for given, want := range map[string]string{
		"":                 model.DefaultModel,
		"all-MiniLM-L6-v2": model.DefaultModel,
		"acme/tiny_v1.5":   "acme/tiny_v1.5",
		variant(t, nil):    model.DefaultModel,
		variant(t, map[string]string{"model.safetensors": "abc"}): "local:ba7816bf8f01cfea",
	} {
		local, err := model.NewLocal(model.LocalOptions{Model: given, Dir: t.TempDir()})
		must(t, err)
		if local.Name() != want {
			t.Errorf("%q is named %q, want %q", given, local.Name(), want)
		}
	}
}

func TestWhatIsNoModelIsRefused(t *testing.T) {
	for _, name := range []string{"./missing", "/missing", "../missing", "a/b/c", "a b", "a--b/c", "a/b?c", "a/\x1b", t.TempDir()} {
		if _, err := model.NewLocal(model.LocalOptions{Model: name}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestFolderSettingsAreHonoured(t *testing.T) {
	const text = "Rain is expected on Tuesday."
	standard := embedQuery(t, modeltest.Embedder(t), text)

	short := load(t, variant(t, map[string]string{"sentence_bert_config.json": `{"max_seq_length": 32}`}))
	if cosine := vec.Cosine(embedQuery(t, short, text), standard); cosine < 0.999 {
		t.Errorf("a folder's vector has cosine %.3f with the hub model's", cosine)
	}
	if vectors := embed(t, short, strings.Repeat("word ", 31))[0]; len(vectors) == 1 {
		t.Error("max_seq_length was ignored")
	}

	cls := load(t, variant(t, map[string]string{"1_Pooling/config.json": `{"pooling_mode_cls_token": true}`}))
	if vec.Cosine(embedQuery(t, cls, text), standard) > 0.9 {
		t.Error("the pooling mode was ignored")
	}
}

func TestUnsupportedModelsSayWhy(t *testing.T) {
	for cause, changes := range map[string]map[string]string{
		"max_tokens":     {"1_Pooling/config.json": `{"pooling_mode_max_tokens": true}`},
		"Dense":          {"modules.json": `[{"type": "sentence_transformers.models.Dense"}]`},
		"mpnet":          {"config.json": `{"model_type": "mpnet"}`},
		"WordPiece":      {"tokenizer.json": `{"model": {"type": "BPE"}}`},
		"reads 3 tokens": {"sentence_bert_config.json": `{"max_seq_length": 3}`},
	} {
		local, err := model.NewLocal(model.LocalOptions{Model: variant(t, changes)})
		must(t, err)
		wantUnavailable(t, local.Load(t.Context()), cause)
	}
}

func TestFloorSeparatesUpdatesFromUnrelatedFacts(t *testing.T) {
	floors, ok := model.FloorsOf(model.DefaultModel)
	v := embed(t, modeltest.Embedder(t), "The API runs in Dublin.", "We moved the API to Oslo.", "Ana prefers green tea.")
	if update, unrelated := vec.Cosine(v[0][0], v[1][0]), vec.Cosine(v[0][0], v[2][0]); !ok || update < floors.Related || unrelated >= floors.Judged {
		t.Errorf("floors %v (%v), update %.2f, unrelated %.2f", floors, ok, update, unrelated)
	}
	if _, ok := model.FloorsOf("acme/tiny"); ok {
		t.Error("an unknown model has a floor")
	}
}
