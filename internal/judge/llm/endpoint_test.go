package llm_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/llm"
	"github.com/memweir/memweir/internal/model/chat"
)

const apiKey = "sk-test-0123456789"

// A request is a prompt as a model would read it.
type request struct {
	model, nonce string
	whole        string
	outside      string            // what is in no block
	texts        map[string]string // by label
	pairs        []judge.Pair
	done         <-chan struct{}
}

var (
	noncePattern = regexp.MustCompile(`<(\w+) LABEL>`)
	pairPattern  = regexp.MustCompile(`(?m)^pair \d+: old (\w+), new (\w+)`)
)

func readRequest(r *http.Request) request {
	var body struct {
		Model    string
		Messages []struct{ Content string }
	}
	_ = json.NewDecoder(r.Body).Decode(&body)
	q := request{model: body.Model, texts: map[string]string{}, done: r.Context().Done()}
	for _, m := range body.Messages {
		q.whole += m.Content + "\n"
	}
	q.nonce = noncePattern.FindStringSubmatch(q.whole)[1]
	for _, piece := range strings.Split(q.whole, "\n</"+q.nonce+">") {
		before, block, _ := strings.Cut(piece, "\n<"+q.nonce+" ")
		if label, text, ok := strings.Cut(block, ">\n"); ok {
			q.texts[label] = text
		}
		q.outside += before
	}
	for _, match := range pairPattern.FindAllStringSubmatch(q.outside, -1) {
		q.pairs = append(q.pairs, judge.Pair{Old: q.texts[match[1]], New: q.texts[match[2]]})
	}
	return q
}

func (q request) answer(fields string) string {
	return fmt.Sprintf(`{"nonce": %q, %s}`, q.nonce, fields)
}

// A script returns the content of the model's message.
type script func(request) string

const threeYeses = `"same_project": true, "same_entity": true, "fully_obsolete": true, "reason": "verified"`

// deciding classifies each pair by rule, and confirms every replacement.
func deciding(rule func(judge.Pair) judge.Verdict) script {
	return func(q request) string {
		if q.model == "strong" {
			return q.answer(threeYeses)
		}
		var entries []string
		for i, pair := range q.pairs {
			entries = append(entries, fmt.Sprintf(`{"pair": %d, "verdict": %q, "reason": "classified"}`, i+1, rule(pair)))
		}
		return q.answer(`"pairs": [` + strings.Join(entries, ",") + `]`)
	}
}

func always(verdict judge.Verdict) script {
	return deciding(func(judge.Pair) judge.Verdict { return verdict })
}

func saying(fields string) script { return func(q request) string { return q.answer(fields) } }

func stalling(q request) string {
	<-q.done
	return ""
}

// proposing has the fast tier propose every replacement.
func proposing(strong script) script {
	return func(q request) string {
		if q.model == "strong" {
			return strong(q)
		}
		return always(judge.Replaces)(q)
	}
}

type endpoint struct {
	*httptest.Server
	mu       sync.Mutex
	requests []request
}

func serve(t *testing.T, model script) *endpoint {
	e := &endpoint{}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+apiKey {
			http.Error(w, "refused "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		q := readRequest(r)
		e.mu.Lock()
		e.requests = append(e.requests, q)
		e.mu.Unlock()
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": model(q)}}}})
	}))
	t.Cleanup(e.Close)
	return e
}

func (e *endpoint) seen(model string) (requests []request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, q := range e.requests {
		if q.model == model {
			requests = append(requests, q)
		}
	}
	return requests
}

type tiers struct{ Fast, Strong chat.Options }

func (e *endpoint) options() tiers {
	fast := chat.Options{Provider: chat.OpenAI, Model: "fast", BaseURL: e.URL + "/v1", APIKey: apiKey, Timeout: time.Minute}
	strong := fast
	strong.Model = "strong"
	return tiers{fast, strong}
}

func (e *endpoint) judge(t *testing.T) *llm.Judge { return newJudge(t, e.options()) }

func (e *endpoint) impatientJudge(t *testing.T) *llm.Judge {
	options := e.options()
	options.Fast.Timeout = 100 * time.Millisecond
	return newJudge(t, options)
}

func newJudge(t *testing.T, options tiers) *llm.Judge {
	t.Helper()
	fast, err := chat.New(options.Fast)
	if err != nil {
		t.Fatal(err)
	}
	strong, err := chat.New(options.Strong)
	if err != nil {
		t.Fatal(err)
	}
	return &llm.Judge{Fast: fast, Strong: strong}
}

var upgrade = judge.Pair{Old: "The shop runs PostgreSQL 16", New: "The shop runs PostgreSQL 18"}

func wantAnswer(t *testing.T, j *llm.Judge, pair judge.Pair, verdict judge.Verdict, reason string) {
	t.Helper()
	answers, _ := j.Judge(t.Context(), []judge.Pair{pair})
	if got := answers[0]; got.Verdict != verdict || !strings.Contains(got.Reason, reason) || strings.Contains(got.Reason, apiKey) {
		t.Errorf("%.80q, then %.80q: got %+v, want %s: %s", pair.Old, pair.New, got, verdict, reason)
	}
}
