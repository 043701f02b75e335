package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// behindProxy puts a handler between the machine and its server, to which forward passes a request.
func (m *machine) behindProxy(handle func(w http.ResponseWriter, r *http.Request, forward http.Handler)) {
	target, err := url.Parse(m.serverURL())
	if err != nil {
		m.t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, forward) }))
	m.t.Cleanup(proxy.Close)
	m.remote.url = proxy.URL
}

// loseReply lets the server do the work, and then drops the connection.
func loseReply(r *http.Request, forward http.Handler) {
	forward.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func hostLines(count int) (lines string) {
	for i := range count {
		lines += fmt.Sprintf("host%d\n", i)
	}
	return lines
}

func TestAClientOpensNoStoreAndLoadsNoModel(t *testing.T) {
	server, m := newClient(t), newMachine(t)
	hub := m.useMirror()
	store := m.useStores("default")["default"]
	m.env["MEMWEIR_TOKEN_FILE"], m.env["HOME"] = server.newToken("--role", "admin"), t.TempDir()
	m.env["MEMWEIR_SERVER"] = server.serverURL()
	m.stdin = `{"content":"Port 80"}`
	for _, args := range [][]string{
		{"absorb", "A fact"}, {"absorb", "--dry-run", "A fact"}, {"search", "fact"}, {"context", "fact"}, {"import", "-", "--strategy", "merge"},
		{"module", "deploy", m.file("gate.wasm", vetoing)}, {"export"}, {"stats"}, {"doctor"}, {"hook", "session-start"},
	} {
		m.ok(args...)
	}
	contains(t, m.callTool("memory_hybrid_search", `{"query":"port"}`), "Port 80")
	absent(t, m.dataDir)
	absent(t, store)
	for _, dir := range []string{m.env["HOME"], m.env["MEMWEIR_MODEL_DIR"]} {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 || hub.requests.Load() > 0 {
			t.Errorf("%s holds %v, after %d requests for a model", dir, entries, hub.requests.Load())
		}
	}
}

func TestADeadServerIsAnErrorAndNoFallback(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "A local fact")
	dead := httptest.NewServer(nil)
	dead.Close()
	m.env["MEMWEIR_SERVER"], m.env["MEMWEIR_TOKEN"] = dead.URL, "mw_hunter2"
	for _, args := range [][]string{{"absorb", "Another fact"}, {"search", "fact"}, {"export"}} {
		start := time.Now()
		m.fails(exitFailure, "store_unavailable", "cannot reach the server at "+dead.URL, args...)
		if took := time.Since(start); took > 15*time.Second {
			t.Errorf("%q took %v", args, took)
		}
	}
	contains(t, m.callTool("memory_list", `{}`), "store_unavailable", "cannot reach the server")
	stdout, stderr := m.exits(exitOK, "hook", "session-start")
	contains(t, stderr, "cannot reach the server")
	lacks(t, stdout+stderr, "local fact", "hunter2")
	if delete(m.env, "MEMWEIR_SERVER"); m.total() != 1 {
		t.Error("the local store was written to")
	}
}

func TestAWriteWhoseReplyIsLostLandsOnce(t *testing.T) {
	m := newClient(t)
	var mu sync.Mutex
	sent := map[string]int{}
	m.behindProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		key := r.Header.Get(api.KeyHeader)
		mu.Lock()
		sent[key]++
		first := sent[key] == 1
		mu.Unlock()
		if key != "" && first {
			loseReply(r, forward)
		}
		forward.ServeHTTP(w, r)
	})
	m.stdin = hostLines(205)
	if created := strings.Count(m.ok("absorb", "-"), "created "); created != 205 {
		t.Errorf("%d were reported as created", created)
	}
	contains(t, m.ok("import", importFile(t, `{"content":"Port 80"}`), "--strategy", "append"), "Imported 1 memory")
	contains(t, m.ok("update", "1", "The first host"), "updated     #207")
	lacks(t, m.ok("delete", "2", "3"), "already")
	if n := m.total("--all"); n != 207 {
		t.Errorf("%d memories were stored", n)
	}
	m.ok("module", "deploy", m.file("gate.wasm", vetoing))
	m.ok("module", "deploy", m.file("gate.wasm", wasmtest.Gate(wasmtest.Pass)))
	if versions := decode[api.Modules](t, m.ok("module", "list", "--json")).Modules[0].Versions; len(versions) != 2 {
		t.Errorf("deployed %+v", versions)
	}

	mu.Lock()
	defer mu.Unlock()
	delete(sent, "")
	for key, times := range sent {
		if times != 2 || len(sent) != 3+1+1+2+2 {
			t.Errorf("the key %s, one of %d, was sent %d times", key, len(sent), times)
		}
	}
}

func TestAfterAnOutageTheKeyInTheErrorFinishesTheWrite(t *testing.T) {
	m := newClient(t)
	var requests atomic.Int64
	var mended atomic.Bool
	m.behindProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		switch n := requests.Add(1); {
		case n == 1 || mended.Load():
			forward.ServeHTTP(w, r)
		case n == 2:
			loseReply(r, forward)
		default:
			w.Header().Set("Retry-After", "3600") // which spares the test the wait
			http.Error(w, "down for maintenance", http.StatusServiceUnavailable)
		}
	})
	m.stdin = hostLines(205)
	stdout, _ := m.exits(exitFailure, "absorb", "-", "--json")
	failure := decode[api.Error](t, stdout)
	contains(t, failure.Retry+" "+failure.Message, "same_key ", "after the first 100 facts", "is unknown", "--idempotency-key "+failure.Key)

	mended.Store(true)
	if created := strings.Count(m.ok("absorb", "-", "--idempotency-key", failure.Key), "created "); created != 205 || m.total() != 205 {
		t.Errorf("%d were reported as created, and %d are stored", created, m.total())
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	m := newClient(t)
	m.env["MEMWEIR_RATE_LIMIT_PER_MINUTE"] = "60"
	var refused atomic.Int64
	m.behindProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if forward.ServeHTTP(w, r); w.Header().Get("Retry-After") != "" {
			refused.Add(1)
		}
	})
	written := 0
	for ; refused.Load() == 0 && written < 1000; written++ {
		for range 30 { // A slow machine writes too seldom to reach the limit.
			m.remote.worker.call(m.host().firstToken(), "default/search", `{"query": "x"}`)
		}
		contains(t, m.ok("absorb", fmt.Sprint("host", written)), "created")
	}
	if n := m.host().total(); n != written || refused.Load() == 0 {
		t.Errorf("%d of %d are stored, after %d refusals", n, written, refused.Load())
	}
}

func TestATokenIsNeverSentOnARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was followed", r.URL) }))
	defer elsewhere.Close()
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect} {
		redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, status))
		defer redirecting.Close()
		m := newMachine(t)
		m.env["MEMWEIR_SERVER"], m.env["MEMWEIR_TOKEN"] = redirecting.URL, "mw_token"
		for _, args := range [][]string{{"list"}, {"absorb", "A fact"}, {"export"}} {
			m.fails(exitFailure, "store_unavailable", "redirects to "+elsewhere.URL, args...)
		}
	}
}

func TestATruncatedExportLeavesNoFile(t *testing.T) {
	m := newClient(t)
	m.ok("absorb", "The logo is green", "Tea is at four")
	whole := m.ok("export")
	var length atomic.Int64
	var dropped atomic.Bool
	m.behindProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		answer := httptest.NewRecorder()
		forward.ServeHTTP(answer, r)
		w.Header().Set(api.ReplyHeader, answer.Header().Get(api.ReplyHeader))
		_, _ = io.CopyN(w, answer.Body, length.Load())
		if _ = http.NewResponseController(w).Flush(); dropped.Load() {
			panic(http.ErrAbortHandler)
		}
	})
	dir := t.TempDir()
	for _, cut := range []int{0, 10, strings.Index(whole, "\n") + 1, len(whole) - 1} {
		for _, drop := range []bool{true, false} { // A proxy may end its response as if it were whole.
			length.Store(int64(cut))
			dropped.Store(drop)
			m.fails(exitFailure, "internal", "is incomplete", "export", filepath.Join(dir, "all.jsonl.gz"))
			m.exits(exitFailure, "export")
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}

func TestMoreFactsThanOneRequestHolds(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		const facts = 100
		for i := range facts {
			m.stdin += fmt.Sprintf("host%d %s\n", i, strings.Repeat(fmt.Sprintf(`"語%02d`, i), 1800))
		}
		if len(m.stdin) <= api.MaxBodyBytes {
			t.Fatalf("only %d bytes", len(m.stdin))
		}
		reported := decode[absorbReport](t, m.ok("absorb", "-", "--json")).Facts
		if got := api.Each(reported, func(f factReport) string { return f.Fact + "\n" }); strings.Join(got, "") != m.stdin || m.total("--all") != facts {
			t.Errorf("%d facts were reported, and %d stored", len(got), m.total("--all"))
		}
	})
}

func TestAFullRequestOfFactsFitsInACommit(t *testing.T) {
	m := newClient(t)
	for i := range 100 {
		m.stdin += fmt.Sprintf("host%d %s\n", i, strings.Repeat(fmt.Sprintf("x%02d", i), 7000))
	}
	if m.ok("absorb", "-"); m.total("--all") != 100 {
		t.Errorf("%d are stored", m.total("--all"))
	}
}

func TestTextThatIsNotUTF8IsRefused(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "A fact")
		const bad = "caf\xe9"
		for _, args := range [][]string{
			{"absorb", bad}, {"absorb", "-t", bad, "x"}, {"absorb", "--source", bad, "x"}, {"absorb", "--context", bad, "x"},
			{"absorb", "--subject", bad, "x"}, {"absorb", "--type", bad, "x"}, {"absorb", "--metadata", `{"k": "` + bad + `"}`, "x"},
			{"update", "1", bad}, {"update", "1", "-t", bad}, {"delete", "1", "--reason", bad}, {"merge", "1", "2", "--text", bad},
			{"search", bad}, {"list", "--author", bad},
		} {
			m.fails(exitUsage, "bad_request", "UTF-8", args...)
		}
		lacks(t, m.ok("export"), "caf")
	})
}

func TestATokensOnlyStoreNeedsNoName(t *testing.T) {
	m := newClient(t)
	m.useStores("default", "mine", "team")
	m.host().ok("init")
	team, two := m.newToken("--store", "team", "--role", "admin"), m.newToken("--store", "team", "--store", "mine")
	m.ok("absorb", "--token-file", team, "A fact")
	m.ok("import", "--token-file", team, importFile(t, `{"content":"Port 80"}`), "--strategy", "append")
	contains(t, m.ok("export", "--token-file", team), "A fact", "Port 80")
	contains(t, m.host().ok("list", "--store", "team"), "A fact", "Port 80")
	m.fails(exitFailure, "store_forbidden", "", "list", "--token-file", team, "--store", "default")
	m.fails(exitUsage, "bad_request", "--store: is needed, since the token has several: mine, team", "list", "--token-file", two)
	contains(t, m.ok("list", "--token-file", two, "--store", "team"), "A fact")
}

func TestATokenLimitsWhatACommandMayDo(t *testing.T) {
	m := newClient(t)
	m.fails(exitFailure, "store_forbidden", "", "absorb", "A fact", "--token-file", m.newToken("--role", "read"))
	m.fails(exitFailure, "bad_token", "", "list", "--token-file", m.file("token", []byte("mw_unknown")))
	_, stderr := m.exits(exitUsage, "mcp", "--agent", "scout")
	contains(t, stderr, "token create --agent")
}

func TestCommandsThatNeedTheStoreSaySo(t *testing.T) {
	m := newMachine(t)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
	defer server.Close()
	for _, args := range [][]string{
		{"serve", "--addr", "127.0.0.1:0"}, {"init"}, {"backup", t.TempDir()}, {"reembed"},
	} {
		m.env["MEMWEIR_SERVER"] = ""
		m.fails(exitUsage, "bad_request", "needs the store itself", slices.Concat(args, []string{"--server", server.URL})...)
		m.env["MEMWEIR_SERVER"] = server.URL
		m.fails(exitUsage, "bad_request", "needs the store itself", args...)
	}
	absent(t, m.dataDir)
}

func TestDoctorChecksTheServer(t *testing.T) {
	m := newClient(t)
	m.useStores("default", "missing")
	m.host().ok("init", "--store", "default")
	contains(t, m.ok("doctor"), "OK    server "+m.serverURL(), "serves the store default", "1 check")
	for want, args := range map[string][]string{
		"the store missing is down: store_missing": {"--store", "missing"},
		"check MEMWEIR_SERVER, the token":          {"--token-file", m.file("token", []byte("mw_unknown"))},
	} {
		stdout, _ := m.exits(exitFailure, append([]string{"doctor"}, args...)...)
		contains(t, stdout, "FAIL  server", want)
	}
	m.remote.worker.stop()
	stdout, _ := m.exits(exitFailure, "doctor")
	contains(t, stdout, "FAIL  server", "cannot reach the server")
}
