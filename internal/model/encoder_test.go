package model_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/vec"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readTestdata[T any](t *testing.T, file string) (value T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", file))
	must(t, err)
	must(t, json.Unmarshal(data, &value))
	return value
}

func load(t *testing.T, name string) *model.Local {
	t.Helper()
	return loadWith(t, model.LocalOptions{Model: name, Dir: modeltest.Dir()})
}

func loadWith(t *testing.T, options model.LocalOptions) *model.Local {
	t.Helper()
	local, err := model.NewLocal(options)
	must(t, err)
	must(t, local.Load(t.Context()))
	return local
}

func embed(t *testing.T, local *model.Local, texts ...string) [][][]int16 {
	t.Helper()
	documents, err := local.EmbedDocuments(t.Context(), texts)
	must(t, err)
	return documents
}

func embedQuery(t *testing.T, local *model.Local, text string) []int16 {
	t.Helper()
	vector, err := local.EmbedQuery(t.Context(), text)
	must(t, err)
	return vector
}

func decodeVector(t *testing.T, encoded string) []int16 {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(encoded)
	must(t, err)
	raw := make([]int16, len(data)/2)
	_, err = binary.Decode(data, binary.LittleEndian, raw)
	must(t, err)
	floats := make([]float32, len(raw))
	for i, x := range raw {
		floats[i] = float32(x)
	}
	return vec.Quantize(floats)
}

func TestMatchesSentenceTransformers(t *testing.T) {
	texts := readTestdata[[]string](t, "texts.json")
	references := readTestdata[map[string][]string](t, "vectors.json")
	for name, want := range references {
		if name != model.DefaultModel && os.Getenv("MEMWEIR_TEST_LONG") != "1" {
			continue
		}
		lowest := 1.0
		for i, vectors := range embed(t, loadWith(t, inFloat32(name)), texts...) {
			cosine := vec.Cosine(vectors[0], decodeVector(t, want[i]))
			lowest = min(lowest, cosine)
			if cosine < 0.999 {
				t.Errorf("%s: cosine %.5f for %q", name, cosine, texts[i])
			}
		}
		t.Logf("%s: lowest cosine %.6f", name, lowest)
	}
}

func TestWindowsBeginWhereTheModelStopsReading(t *testing.T) {
	local, fits := modeltest.Embedder(t), strings.Repeat("word ", 254)
	documents := embed(t, local, fits, fits+"more", "")
	if len(documents[0]) != 1 || len(documents[1]) < 3 || len(documents[2]) != 1 {
		t.Fatalf("got %d, %d and %d vectors", len(documents[0]), len(documents[1]), len(documents[2]))
	}
	if vec.Cosine(embedQuery(t, local, fits+"more"), documents[0][0]) < 0.999 {
		t.Error("a long query is not cut like a document")
	}
}

func TestNoTextsGiveNoVectors(t *testing.T) {
	if documents := embed(t, modeltest.Embedder(t)); len(documents) != 0 {
		t.Errorf("got %d documents", len(documents))
	}
}

func bestWindow(query []int16, documents ...[][]int16) float64 {
	best := -1.0
	for _, vector := range slices.Concat(documents...) {
		best = max(best, vec.Cosine(query, vector))
	}
	return best
}

func TestOneSentenceOfALongMemoryIsFound(t *testing.T) {
	local := modeltest.Embedder(t)
	texts := readTestdata[[]string](t, "texts.json")
	filler := strings.SplitAfter(texts[len(texts)-1], ". ")[:26]
	needles := []struct{ sentence, query string }{
		{"The nightly dump of the orders database is written to cold storage. ", "where do backups go"},
		{"Marta cannot eat peanuts or shellfish without ending up in hospital. ", "who has a food allergy"},
		{"The spare key to the cabin is under the blue flowerpot. ", "how do I get into the cottage"},
	}
	rivals := embed(t, local, strings.Join(filler, ""), "Invoices are sent on the first of the month.",
		"Tom plays the cello on Thursdays.", "The staging cluster runs in Frankfurt.", "The printer is out of toner.")
	for _, n := range needles {
		query := embedQuery(t, local, n.query)
		for _, at := range []int{len(filler) / 2, len(filler)} {
			memory := strings.Join(slices.Insert(slices.Clone(filler), at, n.sentence), "")
			if got, rival := bestWindow(query, embed(t, local, memory)...), bestWindow(query, rivals...); got <= rival {
				t.Errorf("%q after sentence %d scores %.2f, and a rival %.2f", n.query, at, got, rival)
			}
		}
	}
}
