package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// eachStore runs test on a new store of each back end.
func eachStore(t *testing.T, test func(*testing.T, *store.Store, *storetest.Conn)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Init(t, location)
		conn.Follow(nil)
		test(t, st, conn)
	})
}

// contents is a store.Sink that holds the last version of each record.
type contents map[string]any

func (c contents) Restart() { clear(c) }

func (c contents) Add(records memory.Records) {
	for _, m := range records.Memories {
		c[fmt.Sprint("memory ", m.ID)] = m
	}
	for _, s := range records.States {
		c[fmt.Sprint("state ", s.ID)] = s
	}
	for _, v := range records.Vectors {
		c[fmt.Sprint("vector ", v.ID, " ", v.Model)] = v
	}
	for _, l := range records.Links {
		c[fmt.Sprint("link ", l.From, " ", l.Type, " ", l.To)] = l
	}
	for _, d := range records.Decisions {
		c[fmt.Sprint("decision ", d.New, d.Old, d.At.UnixMicro())] = d
	}
}

func holding(all ...memory.Records) contents {
	c := contents{}
	for _, records := range all {
		c.Add(records)
	}
	return c
}

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func same[T any](t failer, got, want T) {
	t.Helper()
	// Store.Head reads no mark, so only two marks are compared.
	marks := cmp.Comparer(func(a, b store.Mark) bool { return a == b || a == store.Mark{} || b == store.Mark{} })
	if diff := cmp.Diff(want, got, marks, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(store.Loaded{}, "Now")); diff != "" {
		t.Fatalf("-want +got:\n%.3000s", diff)
	}
}

func is(t failer, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func fact(id int64, content string) memory.Records {
	return memory.Records{Memories: []*memory.Memory{{ID: id, Content: content}}}
}

func head(t *testing.T, st *store.Store) store.Head {
	t.Helper()
	h, err := st.Head(t.Context())
	is(t, err, nil)
	return h
}

func plan(t *testing.T, base store.Head, key string, records memory.Records) *store.Commit {
	t.Helper()
	commit := store.NewCommit(base)
	is(t, commit.Add(store.Change{Records: records}, store.Receipt{Key: key}), nil)
	return commit
}

func write(t *testing.T, st *store.Store, records memory.Records) memory.Records {
	t.Helper()
	is(t, st.Commit(t.Context(), plan(t, head(t, st), uuid.NewString(), records)), nil)
	return records
}

// A state is all that a store shows.
type state struct {
	store.Loaded
	Contents contents
}

func load(t *testing.T, st *store.Store, keys ...string) state {
	t.Helper()
	all := contents{}
	loaded, err := st.Load(t.Context(), store.LoadRequest{Keys: keys, Everything: true}, all)
	is(t, err, nil)
	return state{loaded, all}
}

func exec(t *testing.T, conn *storetest.Conn, sql string) [][]string {
	t.Helper()
	rows, err := conn.Run(t.Context(), store.Statement{SQL: sql, Write: true})
	is(t, err, nil)
	return rows
}
