package store_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
	"github.com/memweir/memweir/store/storetest"
)

// A boundedConn fails the test on a reply that sqld would refuse.
type boundedConn struct {
	store.Conn
	t *testing.T
}

func (c boundedConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	rows, err := c.Conn.Run(ctx, statement)
	bytes := 0
	for _, row := range rows {
		bytes += len(strings.Join(row, ""))
	}
	if bytes > 10_000_000 {
		c.t.Errorf("a reply has %d bytes", bytes)
	}
	return rows, err
}

func TestALongHistoryIsReadAndPurgedInPages(t *testing.T) {
	const edits, decisions = 50, 2100
	storetest.Sample(t, 0, func(t *testing.T, location string) {
		storetest.Init(t, location)
		st, err := dial.Open(location, storetest.Options(func(conn store.Conn) store.Conn { return boundedConn{conn, t} }))
		if err != nil {
			t.Fatal(err)
		}
		defer st.Close()
		commit := func(records memory.Records) {
			next := store.NewCommit(head(t, st))
			is(t, next.Add(store.Change{Records: records}, store.Receipt{Key: uuid.NewString(), Response: "{}"}), nil)
			is(t, st.Commit(t.Context(), next), nil)
		}
		at := memory.Timestamp(time.Now())
		records := memory.Records{Memories: []*memory.Memory{{ID: 1, Content: "one", CreatedAt: at, Revision: edits}, {ID: 2, Content: "two", CreatedAt: at}}}
		for i := range decisions {
			records.Decisions = append(records.Decisions,
				memory.Decision{New: 2, Old: 1, At: at.Add(time.Duration(i) * time.Second), Outcome: memory.OutcomeKept, Reason: "kept"})
		}
		commit(records)
		large := memory.StoredMetadata(`{"a":"` + strings.Repeat("x", 250_000) + `"}`)
		for i := range edits {
			commit(memory.Records{Edits: []memory.Edit{{ID: 1, Revision: i, At: at, Metadata: large}}})
		}
		got, err := st.History(t.Context(), head(t, st), []int64{1, 2})
		if err != nil || len(got.Edits) != edits || len(got.Decisions) != decisions || !got.Edits[edits-1].Metadata.Equal(large) {
			t.Fatalf("%d edits, %d decisions, %v", len(got.Edits), len(got.Decisions), err)
		}
		if err := st.PurgeTraces(t.Context(), head(t, st).Generation, 1); err != nil {
			t.Fatal(err)
		}
		got, err = st.History(t.Context(), head(t, st), []int64{1})
		if err != nil || got.Edits[edits-1].Metadata.Equal(large) || got.Decisions[decisions-1].Reason != "" {
			t.Errorf("the purge left traces (%v)", err)
		}
	})
}
