package model_test

import (
	"math"
	"os"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/vec"
)

func inFloat32(name string) model.LocalOptions {
	return model.LocalOptions{Model: name, Dir: modeltest.Dir(), Float32: true}
}

func TestInt8VectorsAreCloseToFloat32(t *testing.T) {
	texts := readTestdata[[]string](t, "texts.json")
	for name := range readTestdata[map[string][]string](t, "vectors.json") {
		if name != model.DefaultModel && os.Getenv("MEMWEIR_TEST_LONG") != "1" {
			continue
		}
		quantized := load(t, name)
		want, lowest, sum := embed(t, loadWith(t, inFloat32(name)), texts...), 1.0, 0.0
		for i, vectors := range embed(t, quantized, texts...) {
			cosine := vec.Cosine(vectors[0], want[i][0])
			lowest, sum = min(lowest, cosine), sum+cosine
		}
		t.Logf("%s: mean cosine %.5f, lowest %.5f", name, sum/float64(len(texts)), lowest)
		if lowest < 0.995 || !quantized.Quantized() {
			t.Errorf("%s: the lowest cosine is %.5f, and int8 is %v", name, lowest, quantized.Quantized())
		}
	}
}

func TestInt8RerankerIsCloseToFloat32(t *testing.T) {
	texts, want := readTestdata[[]string](t, "texts.json"), readTestdata[[]float64](t, "logits.json")
	got, err := modeltest.Reranker(t).Relevance(t.Context(), texts[0], texts)
	must(t, err)
	worst := 0.0
	for i := range texts {
		worst = max(worst, math.Abs(got[i]-want[2*i]))
	}
	if t.Logf("a logit is off by %.3f", worst); worst > 0.2 {
		t.Fail()
	}
}

func TestInt8JudgeIsCloseToFloat32(t *testing.T) {
	record := readTestdata[judgeRecord](t, "judge.json")
	relations, err := modeltest.Judge(t).Relate(t.Context(), record.pairs())
	must(t, err)
	worst := 0.0
	for i, r := range relations {
		got, want := record.probabilities(i, r)
		for j := range want {
			worst = max(worst, math.Abs(got[j]-want[j]))
		}
	}
	if t.Logf("a probability is off by %.3f", worst); worst > 0.05 {
		t.Fail()
	}
}
