package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func TestCommitOnAnyOtherHeadChangesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		past := head(t, st)
		write(t, st, fact(1, "winner"))
		before := load(t, st, "k")
		future, foreign := before.Head, before.Head
		future.Seq++
		foreign.Store = "another"
		for _, base := range []store.Head{past, future, foreign} {
			is(t, st.Commit(t.Context(), plan(t, base, "k", fact(1, "loser"))), store.ErrStaleHead)
			same(t, load(t, st, "k"), before)
		}
	})
}

func TestRepeatedKeyChangesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		is(t, st.Commit(t.Context(), plan(t, head(t, st), "old", fact(1, "first"))), nil)
		before := load(t, st, "old", "new")
		commit := plan(t, before.Head, "new", fact(2, "second"))
		is(t, commit.Add(store.Change{Records: fact(3, "again")}, store.Receipt{Key: "old"}), nil)
		is(t, st.Commit(t.Context(), commit), store.ErrRepeatedKey)
		same(t, load(t, st, "old", "new"), before)
	})
}

func TestFailureHalfWayChangesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		write(t, st, fact(1, "first"))
		exec(t, conn, `CREATE TRIGGER trap AFTER INSERT ON memweir_records BEGIN SELECT RAISE(ABORT, 'trap') WHERE NEW.id = 3; END`)
		before := load(t, st, "a", "b")
		commit := plan(t, before.Head, "a", fact(1, "rewritten"))
		is(t, commit.Add(store.Change{Records: fact(3, "trapped")}, store.Receipt{Key: "b"}), nil)
		is(t, st.Commit(t.Context(), commit), store.ErrRefused)
		same(t, load(t, st, "a", "b"), before)
		write(t, st, fact(2, "second"))
		same(t, exec(t, conn, `SELECT count(*) FROM memweir_inbox`), [][]string{{"0"}})
	})
}

func TestWriteThatDoesNotFitLeavesItsGroupWhole(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		large, small := fact(1, strings.Repeat("x", 1_890_000)), fact(2, "small")
		commit := plan(t, head(t, st), "a", large)
		is(t, commit.Add(store.Change{Records: fact(9, strings.Repeat("y", 20_000))}, store.Receipt{Key: "b"}), store.ErrTooLarge)
		is(t, commit.Add(store.Change{Records: small}, store.Receipt{Key: "c"}), nil)
		conn.Follow(nil)
		is(t, st.Commit(t.Context(), commit), nil)
		requests, _ := conn.Counts()
		same(t, requests, 1)
		got := load(t, st, "a", "b", "c")
		same(t, got, state{store.Loaded{Head: commit.Head(), Receipts: map[string]store.Receipt{"a": {Key: "a"}, "c": {Key: "c"}}}, holding(large, small)})
		same(t, got.Head.NextID, 3)
	})
}

func TestUnansweredCommitIsSentOnceAndLandsOnce(t *testing.T) {
	for _, fault := range storetest.Faults {
		t.Run(string(fault), func(t *testing.T) {
			eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
				commit := plan(t, head(t, st), "k", fact(1, "once"))
				conn.Fail(1, fault)
				err := st.Commit(t.Context(), commit)
				same(t, errors.Is(err, store.ErrPassing), fault == storetest.Busy)
				same(t, errors.Is(err, store.ErrOutcomeUnknown), fault != storetest.Busy)
				requests, _ := conn.Counts()
				same(t, requests, 1)

				var again error
				if fault == storetest.LoseReply {
					again = store.ErrStaleHead
				}
				is(t, st.Commit(t.Context(), commit), again)
				same(t, conn.Deliver(t.Context()), 0)
				same(t, head(t, st), commit.Head())
			})
		})
	}
}

func TestReadOnlyStoreSendsNoWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Open(t, location+"?mode=ro")
		_, err := st.Init(t.Context())
		is(t, err, store.ErrRefused)
		writable, _ := storetest.Init(t, location)
		for id := range int64(2) {
			write(t, writable, fact(id+1, "seen"))
			same(t, load(t, st), load(t, writable))
		}
		is(t, st.Commit(t.Context(), plan(t, head(t, st), "k", fact(3, "no"))), store.ErrReadOnly)
		_, writes := conn.Counts()
		same(t, writes, 0)
	})
}
