package cli

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
)

// A worker is a running serve command.
type worker struct {
	t              *testing.T
	stdout, stderr stream
	stop           func() // interrupts it, and checks that it exits cleanly
}

func (m *machine) serve(args ...string) *worker {
	m.t.Helper()
	w := &worker{t: m.t}
	ctx, interrupt := context.WithCancel(m.t.Context())
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...), m.process(&w.stdout, &w.stderr))
	}()
	w.stop = sync.OnceFunc(func() {
		interrupt()
		if got := <-status; got != exitOK {
			m.t.Errorf("serve exited %d: %s%s", got, &w.stdout, &w.stderr)
		}
	})
	m.t.Cleanup(w.stop)
	w.await("the welcome", func() bool { return w.stdout.String() != "" || len(status) > 0 })
	return w
}

func (w *worker) await(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for %s; stderr:\n%s", what, &w.stderr)
		}
	}
}

// call needs a worker started with --json. It posts the body, if there is one.
func (w *worker) call(token, path, body string) string {
	w.t.Helper()
	return w.callPath(token, "/api/v1/"+path, body)
}

func (w *worker) callPath(token, path, body string) string {
	w.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(w.t.Context(), method, decode[welcome](w.t, w.stdout.String()).URL+path, strings.NewReader(body))
	if err != nil {
		w.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		w.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func (m *machine) firstToken() string {
	m.t.Helper()
	token, err := os.ReadFile(filepath.Join(m.dataDir, "admin.token"))
	if err != nil {
		m.t.Fatal(err)
	}
	return strings.TrimSpace(string(token))
}

// A mirror serves the real model's files, once it is up.
type mirror struct {
	up       atomic.Bool
	requests atomic.Int64
}

// useMirror gives the machine an empty model directory, and a mirror that is down.
func (m *machine) useMirror() *mirror {
	m.useRealModel()
	hub := &mirror{}
	folder := filepath.Join(modeltest.Dir(), strings.ReplaceAll(model.DefaultModel, "/", "--"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hub.requests.Add(1)
		if !hub.up.Load() {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		_, revisionAndFile, _ := strings.Cut(r.URL.Path, "/resolve/")
		_, file, _ := strings.Cut(revisionAndFile, "/")
		http.ServeFile(w, r, filepath.Join(folder, file))
	}))
	m.t.Cleanup(server.Close)
	m.t.Setenv("HF_ENDPOINT", server.URL)
	m.t.Setenv("HF_HUB_OFFLINE", "")
	m.env["MEMWEIR_MODEL_DIR"] = m.t.TempDir()
	return hub
}

func TestFirstServePrintsACurlLineThatWorks(t *testing.T) {
	m := newMachine(t)
	m.useMirror().up.Store(true)
	w := m.serve()
	contains(t, w.stdout.String(), "is serving on http://127.0.0.1:", model.DefaultModel, filepath.Join(m.dataDir, "admin.token"))
	contains(t, w.stderr.String(), "Downloading", "100%")

	_, line, _ := strings.Cut(w.stdout.String(), "Try it:\n")
	curl := exec.CommandContext(t.Context(), "sh", "-c", line)
	curl.Env = []string{"PATH=" + os.Getenv("PATH")}
	answer, err := curl.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	contains(t, string(answer), `"status":"ok"`)

	w.stop()
	lacks(t, w.stdout.String()+w.stderr.String(), m.firstToken())
	if info, _ := os.Stat(filepath.Join(m.dataDir, "admin.token")); info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file has the mode %v", info.Mode())
	}
	contains(t, m.ok("token", "list"), "admin")
}

func TestARestartKeepsTheTokenUntilItIsRevoked(t *testing.T) {
	m := newMachine(t)
	m.serve().stop()
	token := m.firstToken()
	m.serve("--tokens-file", filepath.Join(m.dataDir, "other.json")).stop()

	w := m.serve("--json")
	m.ok("absorb", "Deploys are frozen on Fridays")
	contains(t, w.call(m.firstToken(), "default/search", `{"query": "deploy"}`), "Fridays", `"unscored":1`)
	w.stop()
	contains(t, m.firstToken(), token)

	m.ok("token", "revoke", "admin")
	stdout := m.serve().stdout.String()
	contains(t, stdout, "by keyword only", "memweir token create")
	lacks(t, stdout, "curl")
}

func TestABusyPortFailsBeforeAnythingIsMadeOrFetched(t *testing.T) {
	m := newMachine(t)
	hub := m.useMirror()
	busy, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	m.fails(exitFailure, "internal", "--addr", "serve", "--addr", busy.Addr().String())
	absent(t, m.dataDir)
	if n := hub.requests.Load(); n != 0 {
		t.Errorf("the mirror got %d requests", n)
	}
}

func TestAMissingStoreDoesNotStopTheServer(t *testing.T) {
	m := newMachine(t)
	paths := m.useStores("mine", "team")
	m.env["MEMWEIR_LOG_FORMAT"] = "json"
	m.ok("init", "--store", "mine")
	w := m.serve("--json")
	contains(t, w.stderr.String(), "memweir init --store team")
	contains(t, w.call(m.firstToken(), "mine/health", ""), `"status":"ok"`)
	contains(t, w.call(m.firstToken(), "team/health", ""), "store_missing")
	absent(t, paths["team"])

	m.ok("init")
	w.await("the new store", func() bool { return strings.Contains(w.call(m.firstToken(), "team/health", ""), `"status":"ok"`) })
	w.stop()
	for line := range strings.Lines(w.stderr.String()) {
		decode[map[string]any](t, line)
	}
}

func TestAServerWithoutItsModelServesAndCatchesUp(t *testing.T) {
	m := newMachine(t)
	hub := m.useMirror()
	w := m.serve("--json")
	contains(t, w.stderr.String(), "by keyword")
	lacks(t, w.stdout.String(), "embedding_model")
	w.call(m.firstToken(), "default/absorb", `{"idempotency_key": "k", "project": "ops", "source": "test", "facts": ["`+backupFact+`"]}`)
	contains(t, w.call(m.firstToken(), "default/search", `{"query": "nightly"}`), "cold storage", `"unscored":1`)

	hub.up.Store(true)
	w.await("a search by meaning", func() bool {
		return strings.Contains(w.call(m.firstToken(), "default/search", `{"query": "where do backups go"}`), "cold storage")
	})
}

func TestCurlLineAndBaseURL(t *testing.T) {
	contains(t, localURL(config.Team{}, "[::]:80"), "http://127.0.0.1:80")
	contains(t, curlLine("linux", "/d/t", localURL(config.Team{}, "[::1]:80")), `$(cat /d/t)" 'http://[::1]:80'`)
	contains(t, curlLine("windows", `C:\Jo's\t`, "http://h"), `curl.exe -H "Authorization: Bearer $(cat 'C:\Jo''s\t')" http://h`)
}
