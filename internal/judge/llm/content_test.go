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

func TestStrongTierElsewhereGetsNoKeyAndTheErrorNamesItsSetting(t *testing.T) {
	options, elsewhere := serve(t, always(judge.Replaces)).options(), serve(t, always(judge.Replaces))
	options.Strong.BaseURL = elsewhere.URL + "/v1" // it would take the fast tier's key
	answers, _ := newJudge(t, options).Judge(t.Context(), []judge.Pair{upgrade})
	if len(elsewhere.seen("strong")) != 0 || !strings.Contains(answers[0].Reason, "MEMWEIR_LLM_STRONG_API_KEY") {
		t.Errorf("%d requests had the key; the answer is %+v", len(elsewhere.seen("strong")), answers[0])
	}
}
