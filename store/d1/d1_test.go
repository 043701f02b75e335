package d1_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/d1"
	"github.com/memweir/memweir/store/storetest"
)

const token = "hunter2"

var write = store.Statement{SQL: "CREATE TABLE IF NOT EXISTS t (v)", Write: true}

func connect(t *testing.T, address, token string) *d1.Conn {
	t.Helper()
	endpoint, _ := url.Parse(address)
	conn, err := d1.New(endpoint, token, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func check(t *testing.T, err, class error, says string) {
	t.Helper()
	classed := errors.Is(err, class)
	if errors.Is(class, store.ErrOutcomeUnknown) {
		classed = err != nil && !errors.Is(err, store.ErrRefused) && !errors.Is(err, store.ErrPassing)
	}
	if !classed || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), token) || strings.ContainsAny(err.Error(), "\x1b\n") {
		t.Errorf("got %q, want %q saying %q", err, class, says)
	}
}

func failure(code int, message string) string {
	return fmt.Sprintf(`{"success":false,"errors":[{"code":%d,"message":%q}],"result":null}`, code, message)
}

// The local engine gives none of these answers, so a stand-in recites them.
func TestTheLiveServicesErrorsAreClassed(t *testing.T) {
	const daily = "Your account has exceeded D1's free tier daily row write limit"
	for _, c := range []struct {
		status int
		body   string
		class  error
		says   string
	}{
		{401, failure(10000, "Authentication error for "+token), store.ErrRefused, "MEMWEIR_D1_TOKEN"},
		{403, failure(7403, "not authorized"), store.ErrRefused, "D1 Edit"},
		{404, failure(7404, "not found"), store.ErrMissing, "d1 create"},
		{404, "<html>\n\x1b[31m", store.ErrRefused, "check the store's URL"},
		{400, failure(7400, "malformed"), store.ErrRefused, "malformed"},
		{400, failure(7500, "m: SQLITE_CONSTRAINT (extended: SQLITE_CONSTRAINT_TRIGGER)"), store.ErrRefused, "m: "},
		{400, failure(7500, daily), store.ErrRefused, "00:00 UTC"},
		{429, failure(7500, daily), store.ErrRefused, "00:00 UTC"},
		{400, failure(7500, "Exceeded maximum DB size"), store.ErrRefused, "upgrade"},
		{413, "", store.ErrTooLarge, "413"},
		{307, "", store.ErrRefused, "redirect"},
		{429, token, store.ErrPassing, "too many"},
		{400, failure(7500, "D1 DB is overloaded. Too many requests queued."), store.ErrPassing, "overloaded"},
		{400, failure(7500, "Network connection lost."), store.ErrOutcomeUnknown, "connection lost"},
		{400, failure(7500, "storage caused object to be reset"), store.ErrOutcomeUnknown, "reset"},
		{400, failure(7500, "disk I/O error: SQLITE_IOERR"), store.ErrOutcomeUnknown, "I/O"},
		{502, "Bad gateway", store.ErrOutcomeUnknown, "502"},
		{200, `{"success":true,"result":[]}`, store.ErrOutcomeUnknown, "not D1's"},
		{200, `{"success":true,"resu`, store.ErrOutcomeUnknown, "not D1's"},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, c.body, c.status)
		}))
		_, err := connect(t, server.URL, token).Run(t.Context(), write)
		server.Close()
		if check(t, err, c.class, c.says); requests.Load() != 1 {
			t.Errorf("%d %s: %d requests", c.status, c.body, requests.Load())
		}
	}
}

func TestARequestThatNeverLeftIsKnownNotToHaveLanded(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	conn := connect(t, server.URL, token)
	_, err := conn.Run(t.Context(), write)
	check(t, err, store.ErrRefused, "certificate")
	server.Close()
	_, err = conn.Run(t.Context(), write)
	check(t, err, store.ErrPassing, "dial")
	_, err = conn.Run(t.Context(), store.Statement{SQL: "SELECT ?1, ?2", Args: []string{strings.Repeat("x", 2_000_000), "x"}})
	check(t, err, store.ErrTooLarge, "2000001 bytes")
}

func TestGatewayServesOnlyItsSecretAndWellFormedQueries(t *testing.T) {
	gateway := storetest.GatewayWithSecret(t, token)
	for _, wrong := range []string{"", "hunter", token + "2", strings.ToUpper(token)} {
		_, err := connect(t, gateway, wrong).Run(t.Context(), write)
		check(t, err, store.ErrRefused, "gateway secret")
	}
	if rows, err := connect(t, gateway, token).Run(t.Context(), store.Statement{SQL: "SELECT name FROM sqlite_master WHERE name = 't'"}); err != nil || len(rows) != 0 {
		t.Errorf("after refused writes: %v, %v", rows, err)
	}
	for _, c := range []struct {
		method, path, body string
		want               int
	}{
		{"POST", "/raw", `{"sql":"SELECT 1"}`, 200}, {"PUT", "/raw", `{"sql":"SELECT 1"}`, 404}, {"POST", "/query", `{"sql":"SELECT 1"}`, 404},
		{"POST", "/raw", `{`, 400}, {"POST", "/raw", `null`, 400}, {"POST", "/raw", `{"sql":"SELECT ?1","params":[1]}`, 400},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, gateway+c.path, strings.NewReader(c.body))
		request.Header.Set("Authorization", "Bearer "+token)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: status %d", c, response.StatusCode)
		}
	}
}

func TestGatewayWithoutASecretRefusesEveryone(t *testing.T) {
	gateway := storetest.GatewayWithSecret(t, "")
	for _, given := range []string{"", "undefined"} {
		_, err := connect(t, gateway, given).Run(t.Context(), write)
		check(t, err, store.ErrRefused, "wrangler secret put")
	}
}
