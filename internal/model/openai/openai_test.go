package openai

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/endpoint"
	"github.com/memweir/memweir/internal/model/openai/openaitest"
	"github.com/memweir/memweir/internal/vec"
)

// maxBriefTries is how often a failure is tried that waiting seldom cures.
const maxBriefTries = 3

func embedderAt(t *testing.T, script openaitest.Script) (*Embedder, *openaitest.Endpoint) {
	t.Helper()
	server := openaitest.Start(t, script)
	client, err := endpoint.NewClient(server.BaseURL+"/", endpoint.Bearer(openaitest.Key), endpoint.Settings{Key: "THE_KEY"})
	if err != nil {
		t.Fatal(err)
	}
	return NewEmbedder(client, "tiny", 0), server
}

// answering answers the first so many requests alike. Headers come as name and value.
func answering(times, status int, body string, headers ...string) openaitest.Script {
	return func(n int, w http.ResponseWriter) bool {
		if n > times {
			return false
		}
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	}
}

func wantFailure(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want an error with %q", err, part)
	}
	if text := err.Error(); strings.Contains(text, "hunter2") || strings.Contains(text, "private") || errors.Is(err, model.ErrUnavailable) {
		t.Errorf("%v holds the key or the text, or says that there is no model", err)
	}
}

func TestVectorsAreBatchedAndPlacedByIndex(t *testing.T) {
	e, endpoint := embedderAt(t, nil)
	texts := []string{"", " \n", strings.Repeat("filler ", 600) + "zebra"}
	for i := range 230 {
		texts = append(texts, fmt.Sprintf("fact number %d", i))
	}
	got, err := e.EmbedDocuments(t.Context(), texts)
	if err != nil || len(got) != len(texts) || endpoint.Requests.Load() != 3 {
		t.Fatalf("%d embeddings in %d requests: %v", len(got), endpoint.Requests.Load(), err)
	}
	for i := 3; i < len(texts); i++ {
		if len(got[i]) != 1 || !slices.Equal(got[i][0], vec.Quantize(openaitest.Vector(texts[i]))) {
			t.Fatalf("text %d has another's vector", i)
		}
	}
	zebra, long := vec.Quantize(openaitest.Vector("zebra")), got[2]
	if vec.Cosine(zebra, long[0]) != 0 || vec.Cosine(zebra, long[len(long)-1]) == 0 {
		t.Error("the long text's windows do not run from its start to its end")
	}
	if query, err := e.EmbedQuery(t.Context(), texts[2]); err != nil || vec.Cosine(zebra, query) == 0 {
		t.Errorf("a long query's end was lost: %v", err)
	}
}

func TestWindowsFitAndCoverAnyText(t *testing.T) {
	gap := rapid.SampledFrom([]string{"", " ", "\n", "备份😀", strings.Repeat(" ", 600), strings.Repeat("é", 300), "\xff", strings.Repeat("\u3000", 200)})
	rapid.Check(t, func(t *rapid.T) {
		text, gaps := "", rapid.SliceOfN(gap, 1, 80).Draw(t, "gaps")
		for i, gap := range gaps {
			text += fmt.Sprintf("<%d>%s", i, gap)
		}
		all := windows(text)
		for _, window := range all {
			if len(window) > windowBytes || strings.TrimSpace(window) == "" || !utf8.ValidString(window) {
				t.Fatalf("bad window %q", window)
			}
		}
		joined := strings.Join(all, "|")
		for i := range gaps {
			if !strings.Contains(joined, fmt.Sprintf("<%d>", i)) || !strings.HasPrefix(joined, "<0>") {
				t.Fatalf("word %d is in no window of %q", i, all)
			}
		}
	})
}

func TestPassingFailuresAreWaitedOut(t *testing.T) {
	for _, status := range []int{200, 408, 409, 429, 502, 503, 529} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			e, _ := embedderAt(t, answering(maxBriefTries, status, `{"error": {"code": 429}}`))
			if _, err := e.EmbedQuery(t.Context(), "text"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	e, _ := embedderAt(t, answering(1, 429, "", "Retry-After", "1"))
	began := time.Now()
	if _, err := e.EmbedQuery(t.Context(), "text"); err != nil || time.Since(began) < time.Second {
		t.Errorf("after %s: %v", time.Since(began), err)
	}
}

func TestFailuresAreNamedWithoutKeyOrText(t *testing.T) {
	const echo = `{"error": {"message": "private sk-hunter2", "code": "sk-hunter2"}}`
	always := func(status int, body string, headers ...string) openaitest.Script {
		return answering(1000, status, body, headers...)
	}
	second := func(item string) openaitest.Script {
		return always(200, `{"data": [{"index": 0, "embedding": [1, 2]}`+item+`]}`)
	}
	for _, c := range []struct {
		want     string
		requests int64
		script   openaitest.Script
	}{
		{"check the API key", 1, always(401, echo)},
		{"400 Bad Request", 2, always(400, echo)}, // both texts, then the first alone
		{"307", 1, always(307, "", "Location", "/v1/embeddings")},
		{"500 Internal", maxBriefTries, always(500, echo)},
		{"under HTTP 200", maxBriefTries, always(200, echo)},
		{"402", 1, always(200, `{"error": {"code": 402}}`)},
		{"out of credit", 1, always(429, `{"error": {"code": "insufficient_quota"}}`)},
		{"no time to wait", 1, always(429, echo, "Retry-After", "1e99")},
		{"no time to wait", 1, always(503, echo, "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))},
		{"hung up", maxBriefTries, always(200, "{", "Content-Length", "99")},
		{"not the JSON", 1, always(200, "<html>private")},
		{"1 vectors for 2 texts", 1, second("")},
		{"index", 1, second(`, {"index": 0, "embedding": [1, 2]}`)},
		{"index", 1, second(`, {"index": 2, "embedding": [1, 2]}`)},
		{"unequal dimensions", 1, second(`, {"index": 1, "embedding": [1]}`)},
		{"not a number", 1, second(`, {"index": 1, "embedding": [1, null]}`)},
		{"not the JSON", 1, second(`, {"index": 1, "embedding": [1, 1e99]}`)},
		{"all zero", 1, second(`, {"index": 1, "embedding": [0, 0]}`)},
	} {
		t.Run(c.want, func(t *testing.T) {
			e, endpoint := embedderAt(t, c.script)
			_, err := e.EmbedDocuments(t.Context(), []string{"private one", "private two"})
			if wantFailure(t, err, c.want); endpoint.Requests.Load() != c.requests {
				t.Errorf("%d requests, want %d", endpoint.Requests.Load(), c.requests)
			}
		})
	}
}

func TestAChangeOfDimensionIsRefused(t *testing.T) {
	e, _ := embedderAt(t, answering(1, 200, `{"data": [{"embedding": [1, 2]}], "error": null}`))
	if _, err := e.EmbedQuery(t.Context(), "text"); err != nil {
		t.Fatal(err)
	}
	_, err := e.EmbedQuery(t.Context(), "text")
	wantFailure(t, err, "96 dimensions, after 2")
}

func TestARefusedConnectionIsGivenUp(t *testing.T) {
	e, endpoint := embedderAt(t, nil)
	endpoint.Close()
	_, err := e.EmbedQuery(t.Context(), "private")
	wantFailure(t, err, "refused")
}

func TestAHangingEndpointEndsAtTheDeadline(t *testing.T) {
	e, _ := embedderAt(t, func(int, http.ResponseWriter) bool { <-t.Context().Done(); return true })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := e.EmbedQuery(ctx, "text"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
