package store_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func add(t *testing.T, st *store.Store, list string, e store.Entry) store.Entry {
	t.Helper()
	seq, err := st.AddEntry(t.Context(), list, e, 0)
	is(t, err, nil)
	e.Seq = seq
	return e
}

// listed spells a list's entries in the order of their Seq.
func listed(t *testing.T, st *store.Store, list string) (all []string) {
	t.Helper()
	entries, err := st.EntriesFrom(t.Context(), list, 0, 100)
	is(t, err, nil)
	for _, e := range entries {
		all = append(all, e.ID+"="+e.Body)
	}
	return all
}

func TestEntriesAreAddedReplacedAndSwept(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		ctx, end := t.Context(), time.UnixMilli(2e12).UTC()
		is(t, st.SweepEntries(ctx, "l", end), nil)
		same(t, listed(t, st, "l"), nil)
		_, err := conn.Exec(ctx, "SELECT 1 FROM memweir_entries")
		same(t, store.LacksEntries(err), true)

		a := add(t, st, "l", store.Entry{ID: "a", Body: "1"})
		b := add(t, st, "l", store.Entry{ID: "b", Body: "1", ExpiresAt: end})
		add(t, st, "l", store.Entry{ID: "c", Body: "1", ExpiresAt: end.Add(time.Millisecond)})
		same(t, add(t, st, "other", store.Entry{ID: "a", Body: "x", ExpiresAt: end}).Seq, 1)
		for id, want := range map[string]store.Entry{"a": a, "b": b, "none": {}} {
			got, err := st.Entry(ctx, "l", id)
			is(t, err, nil)
			same(t, got, want)
		}
		before, err := st.EntriesBefore(ctx, "l", "c", 5)
		is(t, err, nil)
		same(t, before, []store.Entry{b, a})
		_, err = st.AddEntry(ctx, "l", store.Entry{ID: "d"}, 3)
		is(t, err, store.ErrListFull)
		_, err = st.AddEntry(ctx, "l", store.Entry{ID: "a", Body: "taken"}, 0)
		is(t, err, store.ErrRefused)

		a.Body = "2"
		seq, err := st.ReplaceEntry(ctx, "l", a)
		is(t, err, nil)
		same(t, seq, 4)
		a.Body = "stale"
		_, err = st.ReplaceEntry(ctx, "l", a)
		is(t, err, store.ErrEntryChanged)

		is(t, st.SweepEntries(ctx, "l", end), nil)
		same(t, listed(t, st, "l"), []string{"c=1", "a=2"})
		is(t, st.SweepEntries(ctx, "other", end), nil)
		same(t, listed(t, st, "other"), []string{"a=x"}) // the last one stays
	})
}

func TestEntriesNeedAStore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, _ := storetest.Open(t, location)
		_, err := st.AddEntry(t.Context(), "l", store.Entry{ID: "a"}, 0)
		is(t, err, store.ErrRefused)
		_, err = st.Entry(t.Context(), "l", "a")
		is(t, err, store.ErrRefused)
	})
}

func TestRacingWritesOfEntries(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, _ := storetest.Init(t, location)
		race := func(lost error, write func(*store.Store, string) (int64, error)) (winners int) {
			var racers sync.WaitGroup
			errs := make([]error, 4)
			for i := range errs {
				own, _ := storetest.Open(t, location)
				racers.Go(func() { _, errs[i] = write(own.WithTimeout(10*time.Minute), fmt.Sprint(i)) })
			}
			racers.Wait()
			for _, err := range errs {
				if err == nil {
					winners++
				} else if !errors.Is(err, lost) {
					t.Error(err)
				}
			}
			return winners
		}
		same(t, race(store.ErrListFull, func(st *store.Store, n string) (int64, error) {
			return st.AddEntry(t.Context(), "l", store.Entry{ID: n}, 3)
		}), 3)
		e := add(t, st, "l", store.Entry{ID: "a"})
		same(t, e.Seq, 4)
		same(t, race(store.ErrEntryChanged, func(st *store.Store, n string) (int64, error) {
			return st.ReplaceEntry(t.Context(), "l", store.Entry{ID: e.ID, Seq: e.Seq, Body: n})
		}), 1)
	})
}

func TestEntriesSurviveAFaultAtEachRequest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		storetest.InBubble(t, location, func(t *testing.T, inner store.Conn) {
			conn := storetest.Wrap(inner)
			st, ctx := store.New(conn, false), t.Context()
			for _, fault := range storetest.Faults {
				for n, requests := 1, 1; n <= requests; n++ {
					conn.Follow(nil)
					exec(t, conn, "DROP TABLE IF EXISTS memweir_entries")
					conn.Fail(n, fault)
					e := add(t, st, "l", store.Entry{ID: "a", Body: "1"})
					for _, e.Body = range []string{"2", "3"} {
						seq, err := st.ReplaceEntry(ctx, "l", e)
						is(t, err, nil)
						e.Seq = seq
					}
					is(t, st.SweepEntries(ctx, "l", time.Now()), nil)
					requests, _ = conn.Counts()
					conn.Follow(nil)
					conn.Deliver(ctx) // A late write must not bring an earlier body back.
					same(t, listed(t, st, "l"), []string{"a=3"})
				}
			}
		})
	})
}
