package spool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

// A server refuses the text "bad", and everything while it is down.
type server struct {
	down bool
	got  []string
}

func (s *server) Do(_ context.Context, _ *api.Operation, request, _ any) error {
	texts := api.Each(request.(*api.ObserveRequest).Observations, func(o api.SentObservation) string { return o.Text })
	if s.down {
		return &api.Error{Code: api.StoreUnavailable, Message: "down"}
	} else if slices.Contains(texts, "bad") {
		return &api.Error{Code: api.BadRequest, Message: "bad"}
	}
	s.got = append(s.got, texts...)
	return nil
}

func (s *server) as(string) api.Client { return s }

func add(t *testing.T, s Spool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err := s.Add(Entry{Request: api.ObserveRequest{Session: "s", Observations: []api.SentObservation{{Text: text}}}}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEntriesOutlastAFailureAndABadOneBlocksNone(t *testing.T) {
	s, to := Spool{filepath.Join(t.TempDir(), "spool")}, &server{down: true}
	add(t, s, "a", "bad", "b", "c")
	if err := os.WriteFile(filepath.Join(s.Dir, "0"+entrySuffix), []byte(`{"torn`), 0o600); err != nil {
		t.Fatal(err)
	}
	if s.Deliver(t.Context(), to.as) == nil || !s.Pending() {
		t.Error("the failure was lost")
	}
	to.down = false
	if err := s.Deliver(t.Context(), to.as); err != nil || s.Pending() || fmt.Sprint(to.got) != "[a b c]" {
		t.Errorf("got %v, %v", to.got, err)
	}
}

func TestAFullSpoolDropsTheOldest(t *testing.T) {
	s := Spool{t.TempDir()}
	for i := range MaxEntries {
		if err := os.WriteFile(filepath.Join(s.Dir, fmt.Sprintf("%020d%s", i, entrySuffix)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	before := s.list(entrySuffix)
	add(t, s, "new")
	if after := s.list(entrySuffix); len(after) != MaxEntries || after[0] != before[1] {
		t.Errorf("%d entries, from %s", len(after), after[0])
	}
}

func TestOneProcessIsStartedAndItLeavesNothingBehind(t *testing.T) {
	s, to, started := Spool{t.TempDir()}, &server{}, 0
	start := func() error { started++; return nil }
	add(t, s, "a")
	if err := errors.Join(s.Start(start), s.Start(start)); err != nil || started != 1 || s.Attended() {
		t.Fatalf("%d started, %v", started, err)
	}
	err := s.Drain(t.Context(), func(work func(Clients) error) error {
		err := work(to.as)
		if len(to.got) == 1 && s.Attended() {
			add(t, s, "at the last moment")
		}
		return err
	})
	if err = errors.Join(err, s.Start(start)); err != nil || len(to.got) != 2 || started != 2 {
		t.Errorf("got %v, %d started, %v", to.got, started, err)
	}
}

// A listener passes on the text of each request's first observation.
type listener chan string

func (l listener) Do(_ context.Context, _ *api.Operation, request, _ any) error {
	l <- request.(*api.ObserveRequest).Observations[0].Text
	return nil
}

func TestWatchDeliversEachEntryAsItIsAdded(t *testing.T) {
	s, to := Spool{t.TempDir()}, make(listener)
	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	add(t, s, "before")
	watching.Go(func() { s.Watch(ctx, func(string) api.Client { return to }, func(err error) { t.Error(err) }) })
	if got := <-to; got != "before" || !s.Attended() {
		t.Errorf("got %q, attended: %v", got, s.Attended())
	}
	add(t, s, "after")
	if got := <-to; got != "after" {
		t.Errorf("got %q", got)
	}
}
