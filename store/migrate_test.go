package store_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// rewrite changes memories' text in place, as a migration from the given format must.
func rewrite(from int, was, is string) string {
	return fmt.Sprintf(`UPDATE memweir_records SET body = replace(body, '%[2]s', '%[3]s')
		WHERE kind = 'memory' AND instr(body, '%[2]s') > 0 AND (SELECT ready FROM memweir_head) = %[1]d`, from, was, is)
}

// twoFormatsOn is a binary of a made-up format 3. Out of order, its steps give another text.
func twoFormatsOn(st *store.Store) *store.Store {
	return st.WithMigrations(
		[]string{`CREATE TABLE IF NOT EXISTS memweir_later (note TEXT)`, rewrite(1, "format one", "format two")},
		[]string{rewrite(2, "format two", "format 003")},
	)
}

func formatOneStore(t *testing.T, location string) (*store.Store, *storetest.Conn) {
	storetest.BreaksInvariants(t) // This binary's checker refuses the made-up format.
	st, conn := storetest.Init(t, location)
	write(t, st, fact(1, "format one"))
	return st, conn
}

func wantMigrated(t *testing.T, later *store.Store, more ...memory.Records) {
	t.Helper()
	same(t, load(t, later), state{store.Loaded{Head: head(t, later)}, holding(append(more, fact(1, "format 003"))...)})
	problems, err := later.Check(t.Context())
	is(t, err, nil)
	same(t, len(problems), 0)
}

func TestOnlyInitMigratesAndThenOlderBinariesStayOut(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		old, conn := formatOneStore(t, location)
		later, planned := twoFormatsOn(old), plan(t, head(t, old), "late", fact(2, "format one"))
		conn.Follow(nil)
		_, err := later.Load(t.Context(), store.LoadRequest{}, contents{})
		is(t, err, store.ErrOlderSchema)
		_, writes := conn.Counts()
		same(t, writes, 0)

		created, err := later.Init(t.Context())
		is(t, err, nil)
		same(t, created, false)
		is(t, old.Commit(t.Context(), planned), store.ErrStaleHead)
		_, err = old.Init(t.Context())
		is(t, err, store.ErrNewerSchema)
		wantMigrated(t, later)
	})
}

func TestRacingMigrationsAgree(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		old, _ := formatOneStore(t, location)
		before := head(t, old)
		var racers sync.WaitGroup
		for range 6 {
			st, _ := storetest.Open(t, location)
			racers.Go(func() {
				if _, err := twoFormatsOn(st).Init(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		wantMigrated(t, twoFormatsOn(old))
		same(t, head(t, twoFormatsOn(old)).Seq, before.Seq+2)
	})
}

func TestMigrationInterruptedAtEachStatementCanBeFinished(t *testing.T) {
	const writes = 7 // each of the two migrations begins and ends, and they have three statements
	for _, fault := range []storetest.Fault{storetest.LoseReply, storetest.Hold} {
		for n := 1; n <= writes; n++ {
			t.Run(fmt.Sprint(fault, " ", n), func(t *testing.T) {
				storetest.Sample(t, n, func(t *testing.T, location string) { interruptMigration(t, location, n, fault) })
			})
		}
	}
}

func interruptMigration(t *testing.T, location string, n int, fault storetest.Fault) {
	old, _ := formatOneStore(t, location)
	st, conn := storetest.Open(t, location)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	writes := 0
	conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
		if writes >= n {
			cancel() // or Init would go on trying
			return storetest.LoseRequest
		}
		if statement.Write {
			if writes++; writes == n {
				return fault
			}
		}
		return storetest.None
	})
	if _, err := twoFormatsOn(st).Init(ctx); err == nil {
		t.Fatal("the migration was not interrupted")
	}
	if _, err := old.Head(t.Context()); n > 1 || fault == storetest.LoseReply {
		is(t, err, store.ErrNewerSchema)
	}

	later := twoFormatsOn(old)
	_, err := later.Init(t.Context())
	is(t, err, nil)
	newer := write(t, later, fact(2, "format one, format two"))
	conn.Deliver(t.Context())
	wantMigrated(t, later, newer)
}
