package llm_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/judge"
)

func TestContentMayBeAListOfParts(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		q := readRequest(r)
		answer := always(judge.Unrelated)(q)
		parts := []map[string]any{
			{"type": "text", "text": answer[:len(answer)/2]},
			{"type": "thinking", "text": `"}`, "thinking": []map[string]string{{"type": "text", "text": "hm"}}},
			{"type": "text", "text": answer[len(answer)/2:]},
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": parts}}}})
	}))
	defer server.Close()
	wantAnswer(t, (&endpoint{Server: server}).judge(t), upgrade, judge.Unrelated, "")
}

func TestAnAnswerCutShortCountsOnlyIfItIsWhole(t *testing.T) {
	for _, c := range []struct {
		model   script
		verdict judge.Verdict
		reason  string
	}{
		{func(q request) string { return q.answer(`"pairs": []`) + " Furthermore," }, judge.Unrelated, "both can be true"},
		{func(q request) string { return strings.TrimSuffix(always(judge.Duplicate)(q), "]}") }, judge.Failed, "cut short"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			choice := map[string]any{"finish_reason": "length", "message": map[string]any{"content": c.model(readRequest(r))}}
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}})
		}))
		wantAnswer(t, (&endpoint{Server: server}).judge(t), upgrade, c.verdict, c.reason)
		server.Close()
	}
}
