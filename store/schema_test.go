package store_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func TestInitIsRepeatable(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		write(t, st, fact(1, "kept"))
		before := load(t, st)
		created, err := st.Init(t.Context())
		is(t, err, nil)
		same(t, created, false)
		same(t, load(t, st), before)
	})
}

func TestRacingInitsCreateOneStore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		var racers sync.WaitGroup
		var creators atomic.Int32
		for range 8 {
			st, _ := storetest.Open(t, location)
			racers.Go(func() {
				created, err := st.Init(t.Context())
				if err != nil {
					t.Error(err)
				}
				if created {
					creators.Add(1)
				}
				_ = st.Close()
			})
		}
		racers.Wait()
		same(t, creators.Load(), 1)
	})
}

func TestInitInterruptedAtEachStatementCanBeFinished(t *testing.T) {
	most := 0
	storetest.Each(t, func(t *testing.T, location string) {
		_, conn := storetest.Init(t, location)
		requests, _ := conn.Counts()
		most = max(most, requests)
	})
	for _, fault := range []storetest.Fault{storetest.LoseReply, storetest.Hold} {
		for n := 1; n <= most; n++ {
			t.Run(fmt.Sprint(fault, " ", n), func(t *testing.T) {
				storetest.Sample(t, n, func(t *testing.T, location string) { interruptInit(t, location, n, fault) })
			})
		}
	}
}

func interruptInit(t *testing.T, location string, n int, fault storetest.Fault) {
	st, conn := storetest.Open(t, location)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	conn.Follow(func(request int, _ store.Statement) storetest.Fault {
		switch {
		case request < n:
			return storetest.None
		case request == n:
			return fault
		}
		cancel() // or Init would go on trying
		return storetest.LoseRequest
	})
	_, err := st.Init(ctx)
	requests, _ := conn.Counts()
	same(t, err != nil, requests >= n)
	conn.Follow(nil)
	other, _ := storetest.Init(t, location)
	records := write(t, other, fact(1, "kept"))
	before := head(t, other)
	conn.Deliver(t.Context())
	same(t, load(t, st), state{store.Loaded{Head: before}, holding(records)})
}

func TestInitLeavesAForeignDatabaseAlone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Open(t, location)
		is(t, conn.Create(t.Context()), nil)
		exec(t, conn, `CREATE TABLE memories (body TEXT)`)
		conn.Follow(nil)
		_, err := st.Init(t.Context())
		is(t, err, store.ErrForeign)
		_, writes := conn.Counts()
		same(t, writes, 0)
	})
}

func TestWithoutItsTriggersAStoreRefusesWritesUntilInit(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		exec(t, conn, `DROP TRIGGER memweir_commit`)
		exec(t, conn, `DROP TRIGGER memweir_stage`)
		commit := plan(t, head(t, st), "key", fact(1, "kept"))
		is(t, st.Commit(t.Context(), commit), store.ErrDamaged)
		staging, err := st.BeginImport(t.Context(), store.Append, time.Minute)
		is(t, err, nil)
		is(t, staging.Stage(t.Context(), fact(2, "staged")), nil)
		is(t, staging.Flush(t.Context()), store.ErrDamaged)
		is(t, staging.End(t.Context()), nil)

		_, err = st.Init(t.Context())
		is(t, err, nil)
		is(t, st.Commit(t.Context(), commit), nil)
		same(t, head(t, st), commit.Head())
	})
}

func TestInitMakesNoNewStoreOverRecordsThatLostTheirHead(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		write(t, st, fact(1, "kept"))
		exec(t, conn, `DELETE FROM memweir_head`)
		_, err := st.Init(t.Context())
		is(t, err, store.ErrDamaged)
	})
}

func TestNewerFormatIsRefused(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		exec(t, conn, `UPDATE memweir_head SET format = format + 1`)
		for _, change := range []string{`SELECT 1`, `DROP TABLE memweir_receipts`} {
			exec(t, conn, change)
			_, err := st.Init(t.Context())
			is(t, err, store.ErrNewerSchema)
			_, err = st.Load(t.Context(), store.LoadRequest{}, contents{})
			is(t, err, store.ErrNewerSchema)
		}
	})
}

func TestStoreThatLostATableIsDamagedNotAbsent(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		exec(t, conn, `DROP TABLE memweir_records`)
		_, err := st.Load(t.Context(), store.LoadRequest{}, contents{})
		is(t, err, store.ErrDamaged)
	})
}
