package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestAnUnknownOutcomeSaysHowToRetry(t *testing.T) {
	svc, doubt := servicetest.NewDoubtful(t)
	w := start(t, svc)
	const path, body = "/api/v2/default/memories", `{"content": "Stored once"}`
	doubt()
	failed := w.post(path, body).want(t, 500, "internal")
	key, _ := failed.body["idempotency_key"].(string)
	if failed.body["retry"] != "same_key" || key == "" {
		t.Fatalf("got %s", failed.text)
	}
	retry := w.request("writer", http.MethodPost, path, body)
	retry.Header.Set("Idempotency-Key", key)
	if again := w.do(retry); !strings.Contains(again.text, `"memory":{"id":1,`) {
		t.Errorf("the retry got %s", again.text)
	}
	doubt()
	if v1 := w.post(absorbPath, absorbBody("k", "Another fact")).want(t, 500, "internal"); len(v1.body) != 2 {
		t.Errorf("version 1 gained a field: %s", v1.text)
	}
}

func TestHistoryComesInPagesForThoseWhoAsk(t *testing.T) {
	w := start(t, newService(t))
	for i := range 5 {
		w.post("/api/v2/default/absorb", fmt.Sprintf(`{"facts": ["The build is %d"], "metadata": {"claim_key": "build"}}`, i))
	}
	get := func(query string) reply {
		return w.do(w.request("writer", http.MethodGet, "/api/v2/default/memories/3/history"+query, ""))
	}
	var versions, decisions []any
	pages := 0
	for query := "?limit=2"; query != ""; pages++ {
		page := get(query).body
		versions, decisions = append(versions, page["versions"].([]any)...), append(decisions, page["decisions"].([]any)...)
		if query = ""; page["next_cursor"] != nil {
			query = fmt.Sprint("?limit=2&cursor=", page["next_cursor"])
		}
	}
	if whole := get("").body; pages != 3 || len(whole) != 3 || encode(versions) != encode(whole["versions"]) || encode(decisions) != encode(whole["decisions"]) {
		t.Errorf("%d pages hold %s and %s, but the whole is %s", pages, encode(versions), encode(decisions), encode(whole))
	}
	get("?cursor=99").want(t, 400, "bad_request")
}
