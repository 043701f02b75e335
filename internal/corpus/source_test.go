package corpus

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
)

// A watchedConn counts statements, and can hold back the answer to the next one.
type watchedConn struct {
	store.Conn
	statements atomic.Int64
	hold       atomic.Bool
	held       chan struct{}
	release    chan error
}

func watchedStore(t *testing.T) (*store.Store, *watchedConn) {
	conn := &watchedConn{held: make(chan struct{}), release: make(chan error)}
	return newStore(t, func(inner store.Conn) store.Conn { conn.Conn = inner; return conn }), conn
}

func (c *watchedConn) Create(ctx context.Context) error { return c.Conn.(store.Creator).Create(ctx) }

func (c *watchedConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	c.statements.Add(1)
	rows, err := c.Conn.Run(ctx, statement)
	if c.hold.CompareAndSwap(true, false) {
		c.held <- struct{}{}
		err = errors.Join(err, <-c.release)
	}
	return rows, err
}

// holdProbe starts a probe, and returns once the database has answered its first statement.
func holdProbe(source *Source, conn *watchedConn) *probe {
	conn.hold.Store(true)
	p := source.join(nil)
	<-conn.held
	return p
}

func TestReadersShareTheProbeThatStartsAfterThem(t *testing.T) {
	st, conn := watchedStore(t)
	source := newSource(t, st, 0)
	must(source.Snapshot(t.Context()))
	early := holdProbe(source, conn)
	land(st, fact(1, "written during the probe"))
	conn.statements.Store(0)
	var late []*probe
	for range 20 {
		late = append(late, source.join(nil))
	}
	conn.release <- nil
	for _, p := range late {
		if <-p.done; p.err != nil || p.Snapshot.Len() != 1 {
			t.Fatalf("a reader missed a write that came before it: %v", p.err)
		}
	}
	if early.Snapshot.Len() != 0 || conn.statements.Load() != 1 {
		t.Errorf("20 readers took %d statements, and the early probe saw %d memories", conn.statements.Load(), early.Snapshot.Len())
	}
}

func TestAColdStoreIsLoadedOnceThoughAReaderGivesUp(t *testing.T) {
	st, conn := watchedStore(t)
	land(st, fact(1, "red fox"))
	source := newSource(t, st, 0)
	first := holdProbe(source, conn)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := source.Snapshot(gone); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	second := source.join(nil)
	conn.release <- nil
	if <-second.done; first.Snapshot.Len() != 1 || first.Snapshot != second.Snapshot {
		t.Error("the readers do not share one snapshot")
	}
}

func TestAFailedProbeIsNotRemembered(t *testing.T) {
	st, conn := watchedStore(t)
	source := newSource(t, st, time.Hour)
	p := holdProbe(source, conn)
	conn.release <- store.ErrDamaged
	if <-p.done; !errors.Is(p.err, store.ErrDamaged) {
		t.Errorf("got %v", p.err)
	}
	if _, err := source.Snapshot(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestStalenessBound(t *testing.T) {
	st := newStore(t, nil)
	patient, eager := newSource(t, st, time.Hour), newSource(t, st, time.Millisecond)
	must(patient.Snapshot(t.Context()))
	must(eager.Snapshot(t.Context()))
	land(st, fact(1, "from another process"))
	time.Sleep(2 * time.Millisecond)
	if must(patient.Snapshot(t.Context())).Len() != 0 {
		t.Error("the store was asked within the bound")
	}
	if must(eager.Snapshot(t.Context())).Len() != 1 {
		t.Error("the store was not asked after the bound")
	}
}

func TestASlowProbeDoesNotHideThisProcesssWrite(t *testing.T) {
	st, conn := watchedStore(t)
	source := newSource(t, st, time.Hour)
	base := must(source.Snapshot(t.Context()))
	slow := holdProbe(source, conn)
	source.Committed(base.With(fact(1, "ours")), land(st, fact(1, "ours")), time.Now())
	conn.release <- nil
	<-slow.done
	conn.statements.Store(0)
	if s := must(source.Snapshot(t.Context())); s.Len() != 1 || conn.statements.Load() != 0 {
		t.Errorf("%d memories after %d statements", s.Len(), conn.statements.Load())
	}
}

func TestEvictionIsByBytesAndRecency(t *testing.T) {
	st := newStore(t, nil)
	land(st, fact(1, "red fox"))
	size := must(newSource(t, st, 0).Snapshot(t.Context())).Bytes()
	var log bytes.Buffer
	cache := NewCache(2*size, slog.New(slog.NewTextHandler(&log, nil)))
	a, b, c := cache.NewSource(t.Context(), "a", st, 0), cache.NewSource(t.Context(), "b", st, 0), cache.NewSource(t.Context(), "c", st, 0)
	for _, source := range []*Source{a, b, a, c} {
		must(source.Snapshot(t.Context()))
	}
	if a.Cached() == nil || b.Cached() != nil || c.Cached() == nil || cache.Bytes() != 2*size || log.Len() > 0 {
		t.Fatalf("want only b evicted; %d bytes held, log %q", cache.Bytes(), &log)
	}

	land(st, fact(2, strings.Repeat("x ", int(size))))
	must(b.Snapshot(t.Context()))
	large := must(b.Snapshot(t.Context()))
	if b.Cached() != large || a.Cached() != nil || c.Cached() != nil || cache.Bytes() != large.Bytes() {
		t.Errorf("want only b, which is over the budget, kept; %d bytes held", cache.Bytes())
	}
	if strings.Count(log.String(), "MEMWEIR_CORPUS_CACHE_BUDGET_MB") != 1 || !strings.Contains(log.String(), "store=b") {
		t.Errorf("want one warning about b, got %q", &log)
	}
}

func TestAReaderThatHasGoneStartsNoProbe(t *testing.T) {
	st, conn := watchedStore(t)
	source := newSource(t, st, 0) // cold: probing outlasts an earlier probe's answer by a moment
	ended, end := context.WithCancel(t.Context())
	end()
	conn.statements.Store(0)
	if _, err := source.Snapshot(ended); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	source.mu.Lock()
	defer source.mu.Unlock()
	if source.probing || conn.statements.Load() != 0 {
		t.Error("the store was asked")
	}
}
