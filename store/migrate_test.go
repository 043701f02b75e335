package store_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// rewrite changes memories' text in place, as a migration from the given format must.
func rewrite(from int, was, is string) string {
	return fmt.Sprintf(`UPDATE memweir_records SET body = replace(body, '%[2]s', '%[3]s')
		WHERE kind = 'memory' AND instr(body, '%[2]s') > 0 AND (SELECT ready FROM memweir_head) = %[1]d`, from, was, is)
}

// twoFormatsOn is a binary two made-up formats after this one. Out of order, its steps give another text.
func twoFormatsOn(st *store.Store) *store.Store {
	return st.WithMigrations(
		[]string{`CREATE TABLE IF NOT EXISTS memweir_later (note TEXT)`, rewrite(memory.LatestFormat, "format one", "format two")},
		[]string{rewrite(memory.LatestFormat+1, "format two", "format 003")},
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

// Format 2 only added records, so this is all that tells the two apart.
const backToFormatOne = `UPDATE memweir_head SET format = 1, ready = 1`

func TestAStoreOfFormatOneIsServedButTakesNothingNewer(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		wantVersions := func(want int) {
			t.Helper()
			rows, err := conn.Exec(t.Context(), `SELECT format, ready FROM memweir_head`)
			is(t, err, nil)
			same(t, rows, [][]string{{fmt.Sprint(want), fmt.Sprint(want)}})
		}
		wantVersions(memory.LatestFormat)
		exec(t, conn, backToFormatOne)
		old := write(t, st, fact(1, "as ever"))
		same(t, load(t, st), state{store.Loaded{Head: head(t, st)}, holding(old)})

		var attached memory.Records
		attached.Attachments, _ = memory.Attach(1, []byte("bytes"))
		boosted := fact(2, "lifted")
		boosted.Memories[0].Boost = 1
		staging, err := st.BeginImport(t.Context(), store.Append, time.Hour)
		is(t, err, nil)
		is(t, staging.Stage(t.Context(), boosted), nil)
		for _, change := range []store.Change{{Records: attached}, {Records: boosted}, {Publish: staging}} {
			is(t, store.NewCommit(head(t, st)).Add(change, store.Receipt{Key: "newer"}), store.ErrNotMigrated)
		}
		is(t, staging.End(t.Context()), nil)
		wantVersions(1)

		exec(t, conn, `UPDATE memweir_head SET format = 2`) // as an interrupted migration leaves it
		write(t, st, boosted)
		_, err = st.Init(t.Context())
		is(t, err, nil)
		wantVersions(memory.LatestFormat)
	})
}
