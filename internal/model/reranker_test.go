package model_test

import (
	"math"
	"testing"

	"github.com/memweir/memweir/internal/model"
)

func TestRerankerMatchesSentenceTransformers(t *testing.T) {
	reranker, err := model.NewReranker(inFloat32(""))
	must(t, err)
	must(t, reranker.Load(t.Context()))
	texts, want := readTestdata[[]string](t, "texts.json"), readTestdata[[]float64](t, "logits.json")
	for i, text := range texts {
		for side, pair := range [][2]string{{texts[0], text}, {text, texts[0]}} {
			got, err := reranker.Relevance(t.Context(), pair[0], pair[1:])
			must(t, err)
			if math.Abs(got[0]-want[2*i+side]) > 0.005 {
				t.Errorf("%.40q and %.40q: logit %.4f, want %.4f", pair[0], pair[1], got[0], want[2*i+side])
			}
		}
	}
}

func TestAnEmbeddingModelIsNoReranker(t *testing.T) {
	reranker, err := model.NewReranker(model.LocalOptions{Model: defaultFolder(t)})
	must(t, err)
	wantUnavailable(t, reranker.Load(t.Context()), "not a cross-encoder")
	_, err = reranker.Relevance(t.Context(), "a", []string{"b"})
	wantUnavailable(t, err, "classifier")
}
