package contract

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/server"
	"github.com/memweir/memweir/store"
)

var testTokens = map[string]string{"writer": "mw_writer", "other_agent": "mw_other", "reader": "mw_reader", "unknown": "mw_unknown"}

// A stage is the real server on a real SQLite file, in one of the states that fixtures name.
type stage struct {
	t        *testing.T
	location string
	projects []string
	wrap     func(store.Conn) store.Conn
	options  host.Options
}

// newStage returns the server in that state, ready for the request that comes next.
func newStage(t *testing.T, state string, next request) http.Handler {
	s := &stage{t: t, location: servicetest.Database(t), projects: []string{"billing", "shop"}}
	s.options.Embedder = modeltest.Embedder(t)
	switch state {
	case "ready":
	case "no_projects":
		s.projects = nil
	case "read_only":
		must(t, os.Chmod(s.location, 0o400))
		s.location += "?mode=ro"
	case "no_model":
		s.options.Embedder = nil
	case "other_model":
		s.storeWithAnotherModel()
	case "missing":
		s.location = filepath.Join(t.TempDir(), "absent.db")
	case "foreign":
		s.location = filepath.Join(t.TempDir(), "other.db")
		s.execute("CREATE TABLE invoices (total)")
	case "locked":
		s.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
	case "failing":
		s.beforeStatements(func(context.Context) error { return errors.New("the line went dead") })
	case "faulty":
		s.beforeEmbedding(func() { panic("a fault of the server's own") })
	case "unproven":
		s.beforeStatements(hang)
	case "stale":
		return s.startThenHang()
	case "saturated":
		s.options.MaxInflight = 1
		return s.startHolding(busySearch, busyAbsorb)
	case "key_in_flight":
		return s.startHolding(next)
	default:
		t.Fatalf("no way to produce the state %q", state)
	}
	return s.start()
}

var (
	healthCheck = request{Method: "GET", Path: "/api/v1/default/health"}
	busySearch  = request{Method: "POST", Path: "/api/v1/default/search", RawBody: `{"query": "busy"}`}
	busyAbsorb  = request{Method: "POST", Path: "/api/v1/default/absorb",
		RawBody: `{"idempotency_key": "busy", "project": "shop", "facts": ["Busy"], "source": "test"}`}
)

func (s *stage) start() http.Handler {
	options := s.options
	options.Stores = []host.StoreOptions{{Name: "default", Store: servicetest.Open(s.t, s.location, s.wrap), Projects: s.projects}}
	options.Tokens.File = s.tokens()
	return server.New(server.Options{Service: servicetest.New(s.t, options), Version: "test"})
}

func (s *stage) tokens() *auth.Table {
	hash := func(kind string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(testTokens[kind]))) }
	path := tokenFile(s.t, string(encode(map[string]any{
		hash("writer"):      []string{"default", "unconfigured"},
		hash("other_agent"): map[string]any{"stores": []string{"default", "unconfigured"}, "agent": "other"},
		hash("reader"):      map[string]any{"stores": []string{"default"}, "role": "read"},
	})))
	table, err := auth.Open(path, nil)
	must(s.t, err)
	return table
}

func (s *stage) mustServe(handler http.Handler, r request) {
	req := httptest.NewRequestWithContext(context.Background(), r.Method, r.Path, bytes.NewReader(r.payload()))
	req.Header.Set("Authorization", "Bearer "+testTokens["writer"])
	answer := httptest.NewRecorder()
	if handler.ServeHTTP(answer, req); answer.Code != http.StatusOK {
		s.t.Errorf("%s, which sets the state up, got %d %s", r.Path, answer.Code, answer.Body)
	}
}

// execute runs SQL on a connection of its own, which keeps its locks until the test ends.
func (s *stage) execute(statements string) {
	db, err := sql.Open("sqlite", s.location)
	must(s.t, err)
	conn, err := db.Conn(s.t.Context())
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, errors.Join(conn.Close(), db.Close())) })
	_, err = conn.ExecContext(s.t.Context(), statements)
	must(s.t, err)
}

func (s *stage) storeWithAnotherModel() {
	earlier := *s
	earlier.options.Embedder = renamedEmbedder{s.options.Embedder}
	s.mustServe(earlier.start(), busyAbsorb)
}

// startThenHang lets one probe through, and no statement after it.
func (s *stage) startThenHang() http.Handler {
	probed := make(chan struct{})
	defer close(probed)
	s.beforeStatements(func(ctx context.Context) error {
		select {
		case <-probed:
			return hang(ctx)
		default:
			return nil
		}
	})
	handler := s.start()
	s.mustServe(handler, healthCheck)
	return handler
}

// startHolding keeps the requests executing, inside the embedder, until the test ends.
func (s *stage) startHolding(requests ...request) http.Handler {
	settled := make(chan struct{}, 4*len(requests))
	s.beforeEmbedding(func() {
		settled <- struct{}{}
		<-s.t.Context().Done()
	})
	handler := s.start()
	var running sync.WaitGroup
	s.t.Cleanup(running.Wait)
	for _, r := range requests {
		running.Go(func() {
			s.mustServe(handler, r)
			settled <- struct{}{} // for a request that was refused, and so never held
		})
		<-settled
	}
	return handler
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func (s *stage) beforeStatements(hook func(context.Context) error) {
	s.wrap = func(conn store.Conn) store.Conn { return hookedConn{conn, hook} }
}

type hookedConn struct {
	store.Conn
	hook func(context.Context) error
}

func (c hookedConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if err := c.hook(ctx); err != nil {
		return nil, err
	}
	return c.Conn.Run(ctx, statement)
}

func (s *stage) beforeEmbedding(hook func()) {
	s.options.Embedder = hookedEmbedder{s.options.Embedder, hook}
}

type hookedEmbedder struct {
	host.Embedder
	hook func()
}

func (e hookedEmbedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	e.hook()
	return e.Embedder.EmbedQuery(ctx, text)
}

func (e hookedEmbedder) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	e.hook()
	return e.Embedder.EmbedDocuments(ctx, texts)
}

type renamedEmbedder struct{ host.Embedder }

func (renamedEmbedder) Name() string { return "old-model" }
