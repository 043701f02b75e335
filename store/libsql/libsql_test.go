package libsql_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/libsql"
	"github.com/memweir/memweir/store/storetest"
)

const token = "hunter2"

var write = store.Statement{SQL: "DELETE FROM t", Write: true}

// recite stands in for sqld where tursodb cannot. It returns a connection, and the requests that arrive.
func recite(t *testing.T, answer func(request string) (int, string)) (*libsql.Conn, chan string) {
	requests := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if requests <- string(body); r.Header.Get("Authorization") != "Bearer "+token || r.URL.Path != "/v2/pipeline" {
			t.Errorf("a request to %s with %v", r.URL, r.Header)
		}
		status, reply := answer(string(body))
		w.Header().Set("Location", "/elsewhere")
		http.Error(w, reply, status)
	}))
	t.Cleanup(server.Close)
	endpoint, _ := url.Parse(server.URL)
	conn, err := libsql.New(endpoint, token)
	if err != nil {
		t.Fatal(err)
	}
	return conn, requests
}

func failure(code string) string {
	return `{"baton":null,"results":[{"type":"error","error":{"message":"why","code":"` + code + `"}}]}`
}

func result(baton, columns, rows string) string {
	return `{"baton":` + baton + `,"results":[{"type":"ok","response":{"type":"execute","result":{"cols":[` + columns + `],"rows":[` + rows + `]}}}]}`
}

func TestErrorsAreClassedByTheCodesThatTheLibraryDrops(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		class  error // nil for an unknown outcome
		says   string
	}{
		{401, `{"error":"bad token ` + token + `"}`, store.ErrRefused, "MEMWEIR_LIBSQL_TOKEN"},
		{404, `{"error":"Namespace x doesn't exist"}`, store.ErrMissing, "turso db create"},
		{307, "", store.ErrRefused, "redirect"},
		{429, "", store.ErrPassing, "too many"},
		{400, `{"code":"STREAM_EXPIRED"}`, store.ErrPassing, "EXPIRED"},
		{200, failure("BLOCKED"), store.ErrRefused, "quota"},
		{200, failure("SQLITE_CONSTRAINT"), store.ErrRefused, "why"},
		{200, failure("SQLITE_BUSY"), store.ErrPassing, "why"},
		{200, failure("SQLITE_IOERR"), nil, "why"},
		{200, failure("RESPONSE_TOO_LARGE"), nil, "why"},
		{200, failure("PROXY_ERROR"), nil, "why"},
		{502, "Bad gateway", nil, "502"},
		{200, `{"results":[]}`, nil, "not libSQL's"},
		{200, result("null", `{"name":"n"}`, `[{"type":"integer","value":1}]`), nil, "not libSQL's"},
		{200, `<html>`, nil, "not libSQL's"},
	} {
		conn, requests := recite(t, func(string) (int, string) { return c.status, c.body })
		_, err := conn.Run(t.Context(), write)
		classed := errors.Is(err, c.class)
		if c.class == nil {
			classed = err != nil && !errors.Is(err, store.ErrRefused) && !errors.Is(err, store.ErrPassing)
		}
		if !classed || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), token) || len(requests) != 1 {
			t.Errorf("%d %s: error %v after %d requests", c.status, c.body, err, len(requests))
		}
	}
}

func TestPaddedBlobsTimesAndLargeIntegersComeBackAsStored(t *testing.T) {
	conn, _ := recite(t, func(string) (int, string) {
		return 200, result("null", `{"name":"a"},{"name":"b","decltype":"DATETIME"},{"name":"c"}`,
			`[{"type":"blob","base64":"YQ=="},{"type":"text","value":"2026-01-02"},{"type":"integer","value":"9007199254740993"}]`)
	})
	rows, err := conn.Run(t.Context(), store.Statement{SQL: "SELECT a, b, c FROM t"})
	if err != nil || fmt.Sprint(rows) != "[[a 2026-01-02 9007199254740993]]" {
		t.Errorf("rows %v, error %v", rows, err)
	}
}

func TestOnlyTheFirstStreamTakesASecondRequestToClose(t *testing.T) {
	conn, requests := recite(t, func(request string) (int, string) {
		if strings.HasSuffix(request, `{"type":"close"}]}`) {
			return 200, strings.TrimSuffix(result("null", "", ""), "]}") + `,{"type":"ok","response":{"type":"close"}}]}`
		}
		return 200, result(`"b1"`, "", "")
	})
	for range 3 {
		if _, err := conn.Run(t.Context(), write); err != nil {
			t.Fatal(err)
		}
	}
	const execute = `{"requests":[{"type":"execute","stmt":{"sql":"DELETE FROM t","want_rows":true}}`
	want := []string{execute + `]}`, `{"baton":"b1","requests":[{"type":"close"}]}`, execute + `,{"type":"close"}]}`, execute + `,{"type":"close"}]}`}
	var got []string
	for len(requests) > 0 {
		got = append(got, <-requests)
	}
	if !slices.Equal(got, want) {
		t.Errorf("requests:\n%s", strings.Join(got, "\n"))
	}
}

func TestSQLThatTheLibraryWouldSplitIsNeverSent(t *testing.T) {
	location := storetest.Database(t, "libsql")
	_, conn := storetest.Open(t, location)
	for _, sql := range []string{"", "SELECT 1; SELECT 2", "CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET v = end; SELECT 1; END"} {
		if _, err := conn.Run(t.Context(), store.Statement{SQL: sql}); !errors.Is(err, store.ErrRefused) || storetest.ProxyOf(t, location).Counts().Requests != 0 {
			t.Errorf("%q: error %v", sql, err)
		}
	}
}

func TestOtherUsersOfTheDefaultClientAreUndisturbed(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	mux.HandleFunc("/new", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	server := httptest.NewServer(mux)
	defer server.Close()
	response, err := http.Get(server.URL + "/old")
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusTeapot || http.DefaultClient.Timeout != 0 {
		t.Errorf("status %d, timeout %v", response.StatusCode, http.DefaultClient.Timeout)
	}
}
