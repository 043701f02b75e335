// Package openaitest is a scripted embeddings endpoint, as strict as the strictest providers.
package openaitest

import (
	"encoding/json"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Key is the only API key that an Endpoint takes.
const Key = "sk-hunter2"

// A Script may answer request number n, counted from 1, in the endpoint's place.
type Script func(n int, w http.ResponseWriter) (answered bool)

// An Endpoint embeds a text as its bag of words, and lists the vectors backwards.
type Endpoint struct {
	BaseURL  string
	Requests atomic.Int64
	Close    func()
}

// Start serves until the test ends. The script may be nil.
func Start(t testing.TB, script Script) *Endpoint {
	e := &Endpoint{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/embeddings", func(w http.ResponseWriter, r *http.Request) {
		if n := e.Requests.Add(1); script == nil || !script(int(n), w) {
			embed(w, r)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	e.BaseURL, e.Close = server.URL+"/v1", server.Close
	return e
}

func embed(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string
		Input []string
	}
	err := json.NewDecoder(r.Body).Decode(&request)
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		http.Error(w, "wrong key: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	case err != nil, request.Model == "", len(request.Input) == 0, len(request.Input) > 100, slices.Contains(request.Input, ""):
		http.Error(w, "bad input", http.StatusBadRequest)
	case slices.ContainsFunc(request.Input, func(text string) bool { return len(text) > 510 }):
		http.Error(w, "input is too large to process", http.StatusInternalServerError)
	default:
		var data []map[string]any
		for i, text := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": Vector(text)})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data}) // the client may have gone
	}
}

// Vector is what an Endpoint gives for the text.
func Vector(text string) []float32 {
	vector := make([]float32, 96)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		vector[crc32.ChecksumIEEE([]byte(word))%96]++
	}
	return vector
}
