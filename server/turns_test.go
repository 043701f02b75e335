package server

import (
	"context"
	"net/http"
	"testing"

	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// A chargeRecorder is an embedder that only tells whom its work would be charged to.
type chargeRecorder struct {
	host.Embedder
	callers chan string
}

func (chargeRecorder) Name() string { return "recorder" }

func (r chargeRecorder) EmbedDocuments(ctx context.Context, _ []string) ([]memory.Embedding, error) {
	r.callers <- fair.Caller(ctx)
	return nil, model.ErrUnavailable
}

func TestEachTokenIsOneCallerOfTheModelOnEveryTransport(t *testing.T) {
	recorder := chargeRecorder{callers: make(chan string, 6)}
	w := start(t, servicetest.New(t, host.Options{Embedder: recorder}))
	for _, label := range []string{"writer", "admin"} { // neither has an agent
		for path, body := range map[string]string{
			absorbPath:               absorbBody(label, "A fact"),
			"/api/v2/default/absorb": `{"facts":["A fact"]}`,
			"/mcp":                   `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"memory_absorb","arguments":{"facts":["A fact"]}}}`,
		} {
			request := w.request(label, http.MethodPost, path, body)
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Accept", "application/json, text/event-stream")
			response, err := http.DefaultClient.Do(request)
			must(0, err)
			_ = response.Body.Close()
		}
	}
	calls := map[string]int{}
	for range len(recorder.callers) {
		calls[<-recorder.callers]++
	}
	for _, n := range calls {
		if n != 3 {
			t.Errorf("a caller has %d calls, want 3", n)
		}
	}
	if len(calls) != 2 {
		t.Errorf("%d callers, want 2", len(calls))
	}
}
