// Package modeltest gives tests the real default models.
package modeltest

import (
	"cmp"
	"context"
	"os"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/model"
)

// dir is fixed at start, before any test moves HOME or the cache directory.
var dir = cmp.Or(os.Getenv("MEMWEIR_MODEL_DIR"), model.DefaultDir())

// Dir is the models directory that tests share: MEMWEIR_MODEL_DIR, or else
// memweir/models in the user's cache directory.
func Dir() string { return dir }

var shared = sync.OnceValues(func() (*model.Local, error) {
	return model.NewLocal(model.LocalOptions{Dir: dir, Progress: os.Stderr})
})

// Embedder returns the default model, loaded once per process and downloaded
// if need be. It fails the test if the model cannot be had.
func Embedder(t testing.TB) *model.Local {
	t.Helper()
	local, err := shared()
	if err == nil {
		err = local.Load(context.Background())
	}
	if err != nil {
		t.Fatalf("this test needs the real embedding model: %v", err)
	}
	return local
}

// Reranker returns the default cross-encoder, downloaded if need be. It fails the test if that cannot be had.
func Reranker(t testing.TB) *model.Reranker {
	t.Helper()
	reranker, err := model.NewReranker(model.LocalOptions{Dir: dir, Progress: os.Stderr})
	if err == nil {
		err = reranker.Load(context.Background())
	}
	if err != nil {
		t.Fatalf("this test needs the real reranker: %v", err)
	}
	return reranker
}

var sharedJudge = sync.OnceValues(func() (*model.Judge, error) {
	return model.NewJudge(model.LocalOptions{Dir: dir, Progress: os.Stderr})
})

// Judge returns the judge's model, as Embedder does the embedder's.
func Judge(t testing.TB) *model.Judge {
	t.Helper()
	judge, err := sharedJudge()
	if err == nil {
		err = judge.Load(context.Background())
	}
	if err != nil {
		t.Fatalf("this test needs the real judge: %v", err)
	}
	return judge
}
