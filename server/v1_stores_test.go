package server

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
)

// The whole package runs away from UTC, so that local time cannot pass for it.
func TestMain(m *testing.M) {
	time.Local = time.FixedZone("Asia/Shanghai", 8*60*60)
	os.Exit(m.Run())
}

func startOn(t *testing.T, location string, options host.Options, wrap func(store.Conn) store.Conn) *worker {
	t.Helper()
	options.Stores = []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, location, wrap), Projects: []string{"shop"}}}
	return start(t, servicetest.New(t, options))
}

func (r reply) wantFields(t *testing.T, want object) {
	t.Helper()
	for name, value := range want {
		if !cmp.Equal(r.body[name], value) {
			t.Errorf("want %s to be %v in %s", name, value, r.text)
		}
	}
}

type renamed struct{ host.Embedder }

func (renamed) Name() string { return "another-model" }

func TestSearchWithAndWithoutTheModel(t *testing.T) {
	const fact, query = "The nightly dump of the orders database is written to cold storage", `{"query": "where do backups go"}`
	path, embedder := servicetest.Database(t), modeltest.Embedder(t)
	w := startOn(t, path, host.Options{Embedder: embedder}, nil)
	w.post(absorbPath, absorbBody("k", "Lunch is at noon", fact, "The logo is green")).want(t, 200, "")

	got := w.post(searchPath, query).want(t, 200, "")
	got.wantFields(t, object{"count": 3.0, "mode": "hybrid-v1", "embedding_model": embedder.Name(), "unscored": 0.0})
	created := must(time.Parse(time.DateTime, got.column("created_at")[0].(string)))
	if got.column("preview")[0] != fact || time.Since(created).Abs() > time.Hour {
		t.Error(got.text)
	}
	ceiling := 0.08
	for i := range 3 {
		fused, cosine := got.column("fused")[i].(float64), got.column("cosine")[i].(float64)
		if fused <= 0 || fused >= ceiling || cosine != math.Round(cosine*1e6)/1e6 {
			t.Error(got.text)
		}
		ceiling = fused
	}

	plain := startOn(t, path, host.Options{}, nil)
	plain.post(absorbPath, absorbBody("k2", "Backups are tested monthly")).want(t, 200, "")
	if got := plain.post(searchPath, query); !strings.Contains(got.text, `"cosine":null`) || got.body["unscored"] != 1.0 {
		t.Error(got.text)
	}

	startOn(t, path, host.Options{Embedder: renamed{embedder}}, nil).post(searchPath, query).
		want(t, 503, "store_degraded").wantFields(t, object{"status": "degraded", "reason": "model_mismatch"})
}

func TestUpdatesAndDuplicates(t *testing.T) {
	w := start(t, newService(t))
	for i, c := range []struct{ fact, counted string }{
		{"Billing runs on PostgreSQL 16", "created"},
		{"Billing runs on PostgreSQL 16", "skipped"},
		{"Billing runs on PostgreSQL 18", "superseded"},
		{"Billing runs on PostgreSQL 16", "superseded"},
	} {
		w.post(absorbPath, encode(object{
			"idempotency_key": fmt.Sprint(i), "project": "shop", "source": "test",
			"facts": []string{c.fact}, "metadata": object{"claim_key": "billing-database"},
		})).wantFields(t, object{c.counted: 1.0})
		if got := w.post(searchPath, `{"query": "billing"}`); !cmp.Equal(got.column("preview"), []any{c.fact}) {
			t.Errorf("after %q: %s", c.fact, got.text)
		}
	}
}

func TestAReadOnlyStoreValidatesBeforeItRefuses(t *testing.T) {
	w := startOn(t, servicetest.Database(t)+"?mode=ro", host.Options{}, nil)
	w.do(w.request("reader", "GET", healthPath, "")).want(t, 200, "").wantFields(t, object{"writes": "unsupported", "projects": []any{"shop"}})
	w.post(absorbPath, absorbBody("bad key", "x")).want(t, 400, "bad_request")
	w.post(absorbPath, absorbBody("k", "x")).want(t, 501, "writes_unsupported").wantFields(t, object{"writes": "unsupported"})
}

func TestADatabaseRemovedUnderTheServer(t *testing.T) {
	path := servicetest.Database(t)
	w := startOn(t, path, host.Options{}, nil)
	w.post(absorbPath, absorbBody("k", "before")).want(t, 200, "")
	must(0, os.Remove(path))

	write := w.post(absorbPath, absorbBody("k2", "after")).want(t, 500, "internal")
	search := w.post(searchPath, `{"query": "before"}`).want(t, 503, "store_unavailable")
	health := w.do(w.request("reader", "GET", healthPath, "")).want(t, 503, "")
	for _, got := range []reply{search, health} {
		got.wantFields(t, object{"status": "down", "reason": "store_missing", "detail": "no_database"})
	}
	if bodies, log := write.text+search.text+health.text, w.log(); strings.Contains(bodies, "store.db") || strings.Count(log, `"cause"`) != 3 {
		t.Errorf("bodies %s\nlog %s", bodies, log)
	}
}

// A heldConn stalls statements until it is released.
type heldConn struct {
	store.Conn
	entered func()
	release <-chan struct{}
}

func (c heldConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	c.entered()
	<-c.release
	return c.Conn.Run(ctx, statement)
}

func TestLoadHidesNoMistake(t *testing.T) {
	for _, c := range []struct {
		path, body string
		inflight   int
		status     int
		code       string
	}{
		{searchPath, `{"query": "x", "project": "shop"}`, 1, 429, "admission"},
		{absorbPath, absorbBody("k", "x"), 1, 429, "admission"},
		{absorbPath, absorbBody("k", "x"), 2, 409, "in_progress"},
	} {
		entered, release, first := make(chan struct{}), make(chan struct{}), make(chan reply)
		w := startOn(t, servicetest.Database(t), host.Options{MaxInflight: c.inflight}, func(conn store.Conn) store.Conn {
			return heldConn{conn, sync.OnceFunc(func() { close(entered) }), release}
		})
		go func() { first <- w.post(c.path, c.body) }()
		<-entered
		if got := w.post(c.path, c.body).want(t, c.status, c.code); c.status == 429 && got.header.Get("Retry-After") != "1" {
			t.Errorf("headers: %v", got.header)
		}
		w.post(c.path, strings.Repeat(" ", 65_537)).want(t, 413, "payload_too_large")
		got := w.post(c.path, strings.ReplaceAll(c.body, "shop", "other")).want(t, 400, "bad_request")
		if !strings.HasPrefix(got.message(), "unknown_project:") {
			t.Error(got.text)
		}
		close(release)
		(<-first).want(t, 200, "")
	}
}
