package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
)

const (
	healthPath = "/api/v1/default/health"
	searchPath = "/api/v1/default/search"
	absorbPath = "/api/v1/default/absorb"
)

type object = map[string]any

// A worker is the real server on a loopback port.
type worker struct {
	t       *testing.T
	addr    string
	logPath string
	tokens  map[string]string // by label
	stop    func() error      // ends Serve's context, and returns its result
}

func newService(t *testing.T) *service.Service { return servicetest.New(t, host.Options{}) }

func start(t *testing.T, svc *service.Service, adjust ...func(*Server)) *worker {
	t.Helper()
	return startWith(t, Options{Service: svc}, adjust...)
}

func startWith(t *testing.T, options Options, adjust ...func(*Server)) *worker {
	t.Helper()
	dir := t.TempDir()
	w := &worker{t: t, logPath: filepath.Join(dir, "log"), tokens: map[string]string{}}
	path, stores := filepath.Join(dir, "tokens.json"), []string{"default", "unconfigured"}
	for _, grant := range []auth.Grant{
		{Label: "writer", Stores: stores},
		{Label: "reader", Stores: stores, Role: memory.RoleRead},
		{Label: "agent", Stores: stores, Agent: "scout"},
		{Label: "rival", Stores: stores, Agent: "rival"},
		{Label: "admin", Stores: stores, Role: memory.RoleAdmin},
		{Label: "outsider", Stores: []string{"other"}, Role: memory.RoleAdmin},
	} {
		w.tokens[grant.Label] = must(auth.Create(path, grant))
	}
	logFile := must(os.Create(w.logPath))
	log := slog.New(slog.NewJSONHandler(logFile, &slog.HandlerOptions{Level: slog.LevelDebug}))
	options.Service.Tokens.File, options.Log, options.Version = must(auth.Open(path, log)), log, "1.2.3"
	server := New(options)
	for _, change := range adjust {
		change(server)
	}
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	w.addr, w.stop = listener.Addr().String(), sync.OnceValue(func() error {
		defer logFile.Close()
		cancel()
		return <-served
	})
	t.Cleanup(func() { _ = w.stop() })
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type reply struct {
	status int
	header http.Header
	text   string
	body   object
}

func (w *worker) request(label, method, path, body string) *http.Request {
	r := must(http.NewRequestWithContext(w.t.Context(), method, "http://"+w.addr+path, strings.NewReader(body)))
	if label != "" {
		r.Header.Set("Authorization", "Bearer "+w.tokens[label])
	}
	return r
}

func (w *worker) do(r *http.Request) reply {
	w.t.Helper()
	return w.read(http.DefaultClient.Do(r))
}

// read also checks what every response must have.
func (w *worker) read(response *http.Response, err error) reply {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
	defer response.Body.Close()
	got := reply{status: response.StatusCode, header: response.Header, text: string(must(io.ReadAll(response.Body)))}
	if err := json.Unmarshal([]byte(got.text), &got.body); err != nil {
		w.t.Fatalf("%d %q: %v", got.status, got.text, err)
	}
	if h := got.header; h.Get("Cache-Control") != "no-store" || h.Get("Content-Type") != "application/json" || len(h.Get("X-Request-Id")) != 36 {
		w.t.Errorf("headers: %v", h)
	}
	return got
}

func (w *worker) post(path, body string) reply {
	w.t.Helper()
	return w.do(w.request("writer", http.MethodPost, path, body))
}

// send opens a connection and writes raw text, in which TOKEN stands for the writer's.
func (w *worker) send(text string) net.Conn {
	conn := must(new(net.Dialer).DialContext(w.t.Context(), "tcp", w.addr))
	w.t.Cleanup(func() { _ = conn.Close() })
	must(io.WriteString(conn, strings.ReplaceAll(text, "TOKEN", w.tokens["writer"])))
	return conn
}

func postHead(path string, length int, more string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer TOKEN\r\nContent-Length: %d\r\n%s\r\n", path, length, more)
}

// log stops the worker, so that every line has been written.
func (w *worker) log() string {
	must(0, w.stop())
	return string(must(os.ReadFile(w.logPath)))
}

func (r reply) want(t *testing.T, status int, code string) reply {
	t.Helper()
	if got, _ := r.body["error"].(string); r.status != status || got != code || code != "" && r.message() == "" {
		t.Errorf("got %d %.300s, want %d %s", r.status, r.text, status, code)
	}
	return r
}

func (r reply) message() string {
	message, _ := r.body["message"].(string)
	return message
}

// column returns one field of each search result.
func (r reply) column(name string) (values []any) {
	for _, result := range r.body["results"].([]any) {
		values = append(values, result.(object)[name])
	}
	return values
}

func encode(value any) string { return string(must(json.Marshal(value))) }

func absorbBody(key string, facts ...string) string {
	return encode(object{"idempotency_key": key, "project": "shop", "source": "test", "facts": facts})
}
