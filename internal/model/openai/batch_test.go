package openai

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/model/endpoint"
)

func TestBatchesShrinkToWhatTheEndpointTakes(t *testing.T) {
	for _, c := range []struct{ status, setting, refusals int }{{400, 0, 2}, {413, 0, 2}, {422, 0, 2}, {400, 10, 0}} {
		var refusals atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct{ Input []string }
			if json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Input) > 10 {
				refusals.Add(1)
				w.WriteHeader(c.status)
				return
			}
			var data []map[string]any
			for i := range request.Input {
				data = append(data, map[string]any{"index": i, "embedding": []int{1, 2}})
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
		}))
		t.Cleanup(server.Close)
		client, err := endpoint.NewClient(server.URL, nil, endpoint.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		embedder := NewEmbedder(client, "tiny", c.setting)
		for range 2 { // the second call knows the size
			got, err := embedder.EmbedDocuments(t.Context(), slices.Repeat([]string{"text"}, 35))
			if err != nil || len(got) != 35 || refusals.Load() != int64(c.refusals) {
				t.Errorf("%+v: %d embeddings after %d refusals, %v", c, len(got), refusals.Load(), err)
			}
		}
	}
}
