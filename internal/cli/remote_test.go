package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/store/storetest"
)

// useGateway configures a real D1 store that does not exist yet, and counts the requests to it.
func (m *machine) useGateway() *atomic.Int64 {
	target, err := url.Parse(strings.TrimPrefix(storetest.Database(m.t, "gateway"), "d1+"))
	if err != nil {
		m.t.Fatal(err)
	}
	requests, proxy := new(atomic.Int64), httputil.NewSingleHostReverseProxy(target)
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	m.t.Cleanup(counter.Close)
	m.env["MEMWEIR_DATABASES"], m.env["MEMWEIR_D1_TOKEN_TEAM"] = fmt.Sprintf(`{"team": "d1+%s"}`, counter.URL), storetest.Token
	return requests
}

func TestCommandsMakeNoNeedlessRequest(t *testing.T) {
	m := newMachine(t).useRealModel()
	requests := m.useGateway()
	for _, args := range [][]string{{"list"}, {"absorb", "A fact"}, {"reembed"}} {
		m.fails(exitFailure, "store_unavailable", "`memweir init --store team`", args...)
	}
	m.ok("init")
	m.ok("absorb", "A first fact")
	const load, commit = 2, 1 // a cold load reads the head, and then the records
	for _, c := range []struct {
		line string
		want int64
	}{{"absorb Another", load + commit}, {"search fact", load}, {"list", load}, {"get 1", load}} {
		requests.Store(0)
		if m.ok(strings.Fields(c.line)...); requests.Load() != c.want {
			t.Errorf("%s made %d requests, want %d", c.line, requests.Load(), c.want)
		}
	}
}

func TestAMissingRemoteStoreCostsNoDownload(t *testing.T) {
	m := newMachine(t)
	m.useGateway()
	t.Setenv("HF_HUB_OFFLINE", "1")
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_MODEL_DIR"] = "local", t.TempDir()
	_, stderr := m.exits(exitFailure, "search", "anything")
	contains(t, stderr, "does not exist yet")
	lacks(t, stderr, "keyword only")
}

func TestServeGoesOnWithoutStoresThatHang(t *testing.T) {
	hanging := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(hanging.Close)
	m := newMachine(t)
	m.env["MEMWEIR_DATABASES"] = fmt.Sprintf(`{"a": "d1+%[1]s", "b": "libsql+%[1]s"}`, hanging.URL)
	w := m.serve()
	contains(t, w.stdout.String(), "is serving")
	contains(t, w.stderr.String(), `not answered yet" store=a`, `not answered yet" store=b`)
	w.stop()
}
