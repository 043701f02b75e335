package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// Each request also has every fault that is checked later.
func TestOrderOfChecks(t *testing.T) {
	w := start(t, newService(t))
	w.tokens["unknown"] = "mw_unknown"
	huge := strings.Repeat("x", 65_537)
	for _, c := range []struct {
		token, path, body string
		status            int
		code              string
	}{
		{"", "/api/v1/Bad/absorb", huge, 401, "bad_token"},
		{"unknown", "/api/v1/Bad/search", huge, 401, "bad_token"},
		{"outsider", "/api/v1/Bad/search", huge, 404, "unknown_store"},
		{"outsider", "/api/v1/a%2Fb/search", huge, 404, "unknown_store"},
		{"outsider", "/api/v1//search", huge, 404, "unknown_store"},
		{"outsider", "/api/v1/%2564efault/search", huge, 404, "unknown_store"},
		{"outsider", "/api/v1/unconfigured/search", huge, 403, "store_forbidden"},
		{"outsider", searchPath, huge, 403, "store_forbidden"},
		{"reader", absorbPath, huge, 403, "store_forbidden"},
		{"writer", "/api/v1/unconfigured/absorb", huge, 404, "unknown_store"},
		{"writer", absorbPath, huge, 413, "payload_too_large"},
		{"reader", searchPath, huge, 413, "payload_too_large"},
		{"writer", absorbPath, huge[1:], 400, "bad_request"},
		{"reader", "/api/v1/%64efault/search", fmt.Sprintf("%65536s", `{"query": "x"}`), 200, ""},
	} {
		for _, length := range []int{len(c.body), -1} {
			r := w.request(c.token, "POST", c.path, c.body)
			r.ContentLength = int64(length)
			t.Run(fmt.Sprint(c.token, c.path, length), func(t *testing.T) { w.do(r).want(t, c.status, c.code) })
		}
	}
}

func TestADeclaredLengthIsRefusedBeforeTheBodyArrives(t *testing.T) {
	w := start(t, newService(t))
	conn := w.send(postHead(absorbPath, 65_537, ""))
	must(0, conn.SetDeadline(time.Now().Add(10*time.Second)))
	w.read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, 413, "payload_too_large")
}

func TestAuthorizationHeader(t *testing.T) {
	w := start(t, newService(t))
	for header, status := range map[string]int{"bEARER  TOKEN": 200, "Basic TOKEN": 401, "TOKEN": 401, "Bearer": 401, "Bearer TOKEN x": 401} {
		r := w.request("", "GET", healthPath, "")
		r.Header.Set("Authorization", strings.ReplaceAll(header, "TOKEN", w.tokens["reader"]))
		if got := w.do(r); got.status != status || (got.header.Get("WWW-Authenticate") != "") != (status == 401) {
			t.Errorf("%s: got %d, %v", header, got.status, got.header)
		}
	}
}

func TestFieldBounds(t *testing.T) {
	text := func(n int) string { return encode(strings.Repeat("😀", n)) }
	list := func(n int, item string) string {
		return "[" + strings.Join(slices.Repeat([]string{item}, n), ",") + "]"
	}
	name := func(n int) string { return encode(strings.Repeat("a", n)) }
	w, sent := start(t, newService(t)), 0
	for _, c := range []struct {
		path, field string
		good, bad   []string // "" leaves the field out
	}{
		{searchPath, "query", []string{text(2000)}, []string{"", text(0), text(2001), `" \t\u3000"`}},
		{searchPath, "top_k", []string{"1", "20.0"}, []string{"0", "21", "1.5", `"5"`}},
		{searchPath, "preview_chars", []string{"0", "400"}, []string{"-1", "401"}},
		{searchPath, "tags_any", []string{list(20, text(100))}, []string{"[]", list(21, text(1)), list(1, text(0)), list(1, text(101))}},
		{searchPath, "project", []string{name(64)}, []string{name(0), name(65), `"Shop"`}},
		{absorbPath, "idempotency_key", []string{name(128), `"Az09._:-"`}, []string{"", name(0), name(129), `"a b"`, `"a\n"`}},
		{absorbPath, "project", []string{name(64)}, []string{"", name(0), name(65), `"a/b"`}},
		{absorbPath, "facts", []string{list(1, text(10_000)), list(20, name(1))}, []string{"", "[]", list(21, name(1)), list(1, name(0)), list(1, name(10_001))}},
		{absorbPath, "source", []string{text(64)}, []string{"", text(0), text(65)}},
		{absorbPath, "context", []string{text(2000)}, []string{text(0), text(2001)}},
		{absorbPath, "metadata", []string{"{}", `{"a": null}`}, []string{"[]", `{"import_attempt": null}`, `{"a": 1, "a": 2}`}},
		{absorbPath, "tags", []string{"[]", list(20, text(100))}, []string{list(21, text(1)), list(1, text(0)), list(1, text(101))}},
	} {
		post := func(value, fact string) reply {
			sent++
			body := object{"query": "x"}
			if c.path == absorbPath {
				body = object{"idempotency_key": fmt.Sprint(sent), "project": "shop", "source": "test", "facts": []string{fact}}
			}
			if body[c.field] = json.RawMessage(value); value == "" {
				delete(body, c.field)
			}
			return w.post(c.path, encode(body))
		}
		for _, value := range c.good {
			post(value, "accepted").want(t, 200, "")
		}
		for _, value := range append(c.bad, "null", "true") {
			if got := post(value, "refused").want(t, 400, "bad_request"); !strings.HasPrefix(got.message(), c.field) {
				t.Errorf("%s %.20s: the message is %q", c.field, value, got.message())
			}
		}
	}
	if got := w.post(searchPath, `{"query": "refused"}`); strings.Contains(got.text, "refused") {
		t.Errorf("a refused request was stored: %s", got.text)
	}
}

func TestHealth(t *testing.T) {
	w := start(t, newService(t))
	want := object{
		"status": "ok", "store": "default", "version": "1.2.3", "api_version": "v1", "contract_version": "1.0.1",
		"writes": "transactional", "projects": []any{}, "mode": "hybrid-v1", "supervisor": nil,
	}
	if diff := cmp.Diff(want, w.do(w.request("reader", "GET", healthPath, "")).want(t, 200, "").body); diff != "" {
		t.Error(diff)
	}
}

func TestAbsorbReplays(t *testing.T) {
	path := servicetest.Database(t)
	startWorker := func() *worker {
		return start(t, servicetest.New(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}}))
	}
	w := startWorker()
	first := w.post(absorbPath, absorbBody("k", "one fact", "One fact.")).want(t, 200, "")
	want := object{
		"status": "done", "created": 1.0, "superseded": 0.0, "skipped": 1.0, "linked": 0.0,
		"memory_ids": []any{1.0}, "took_ms": first.body["took_ms"],
	}
	if diff := cmp.Diff(want, first.body); diff != "" {
		t.Error(diff)
	}
	respelt := `{"source": "test", "tags": [], "project": "shop", "idempotency_key": "k", "facts": ["\u006fne fact", "One fact."]}`
	if again := startWorker().post(absorbPath, respelt); again.text != first.text {
		t.Errorf("got %s, then %s", first.text, again.text)
	}
	w.post(absorbPath, absorbBody("k", "another fact")).want(t, 409, "key_conflict")
	w.do(w.request("agent", "POST", absorbPath, respelt)).want(t, 409, "key_conflict")
	if got := w.post(absorbPath, absorbBody("k2", "one fact")); !strings.Contains(got.text, `"memory_ids":[]`) {
		t.Errorf("a duplicate: %s", got.text)
	}
}

func TestSearchOptions(t *testing.T) {
	w := start(t, newService(t))
	for i := range 6 {
		w.post(absorbPath, encode(object{
			"idempotency_key": fmt.Sprint(i), "project": fmt.Sprint("p", i), "source": "test",
			"tags": []string{fmt.Sprint("t", i)}, "facts": []string{"😀é note " + strings.Repeat("z ", 200)},
		})).want(t, 200, "")
	}
	for _, c := range []struct {
		options, column string
		want            []any
	}{
		{``, "rank", []any{1.0, 2.0, 3.0, 4.0, 5.0}},
		{`, "top_k": 1`, "preview", []any{"😀é note " + strings.Repeat("z ", 96)}},
		{`, "top_k": 1, "preview_chars": 2`, "preview", []any{"😀é"}},
		{`, "top_k": 1, "preview_chars": 0`, "preview", []any{""}},
		{`, "tags_any": ["t2", "absent"]`, "tags", []any{[]any{"t2"}}},
		{`, "project": "p3"`, "id", []any{4.0}},
		{`, "project": "absent"`, "id", nil},
	} {
		got := w.post(searchPath, `{"query": "note"`+c.options+`}`).want(t, 200, "")
		if !cmp.Equal(got.column(c.column), c.want) || got.body["count"] != float64(len(c.want)) {
			t.Errorf("%s: got %s", c.options, got.text)
		}
	}
}

func TestAnyTextIsFound(t *testing.T) {
	w := start(t, newService(t))
	facts := map[string]string{
		"cache:warm": "run cache:warm first", `say "hi`: `say "hi" to newcomers`, "(draft": "the plan (draft)",
		"retry OR": "retry twice", "don't": "don't", "docs/setup": "see docs/setup", "pre-commit": "a pre-commit hook",
		"deploy rollback friday unicorn": "no deploy or rollback on friday", "备份": "数据库备份每天运行",
		"пароль": "Пароль сменили", "cafe": "the cafe\u0301 opens late", "emoji": "half an emoji \ufffd",
		"nul": "a NUL \x00 and <b>markup</b>",
	}
	for query, fact := range facts {
		body := strings.ReplaceAll(absorbBody(fmt.Sprintf("%x", query), fact), "\ufffd", `\ud83d`)
		w.post(absorbPath, body).want(t, 200, "")
	}
	for query, fact := range facts {
		got := w.post(searchPath, encode(object{"query": query, "top_k": 1})).want(t, 200, "")
		if !cmp.Equal(got.column("preview"), []any{fact}) || !cmp.Equal(got.column("tags"), []any{[]any{}}) {
			t.Errorf("%s: got %s", query, got.text)
		}
	}
}
