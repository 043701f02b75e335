package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// spread writes memories 1 to n, each on a page of its own. The gaps between them
// are what rewritten records leave behind.
func spread(t *testing.T, st *store.Store, n int64) contents {
	t.Helper()
	all := contents{}
	for id := int64(1); id <= n; id++ {
		base, records := head(t, st), fact(id, "first version")
		base.Size += 6 << 20
		is(t, st.Commit(t.Context(), plan(t, base, fmt.Sprint("spread-", id), records)), nil)
		all.Add(records)
	}
	return all
}

func TestLargeStoreComesInRepliesOfBoundedSize(t *testing.T) {
	storetest.Sample(t, 0, func(t *testing.T, location string) {
		st, conn := storetest.Init(t, location)
		want := contents{}
		for id := range int64(4) {
			want.Add(write(t, st, fact(id+1, strings.Repeat("x", 1_600_000))))
		}
		conn.Follow(nil)
		same(t, load(t, st).Contents, want)
		requests, _ := conn.Counts()
		same(t, requests, 3) // the head and two pages
	})
}

func TestLoadTornByCommitsEndsAtOneMoment(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		writer, _ := storetest.Init(t, location)
		reader, conn := storetest.Open(t, location)
		want := spread(t, writer, 12)
		var mu sync.Mutex
		conn.Follow(func(n int, _ store.Statement) storetest.Fault {
			mu.Lock()
			defer mu.Unlock()
			// One record that has been read, one that has not, and a new one.
			for _, id := range []int{1, 12 - n%12, 100 + n} {
				want.Add(write(t, writer, fact(int64(id), fmt.Sprint("before request ", n))))
			}
			return storetest.None
		})
		got := load(t, reader)
		same(t, got.Contents, want)
		same(t, got.Head, head(t, writer))
		if requests, _ := conn.Counts(); requests < 12 {
			t.Fatalf("only %d pages", requests)
		}
	})
}

func TestLoadIsWholeWhicheverPageFails(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		spread(t, st, 6)
		conn.Follow(nil)
		want := load(t, st)
		requests, _ := conn.Counts()
		for n := 1; n <= requests; n++ {
			conn.Fail(n, storetest.Busy)
			same(t, load(t, st), want)
		}
	})
}

func TestNewGenerationRestartsALoad(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		writer, _ := storetest.Init(t, location)
		reader, conn := storetest.Open(t, location)
		spread(t, writer, 8)
		base, replacement := head(t, writer), fact(50, "replacement")
		base.Generation, base.Size = 1, 0
		commit := plan(t, base, "replace", replacement)
		conn.Follow(func(n int, _ store.Statement) storetest.Fault {
			if n == 7 {
				if err := writer.Commit(t.Context(), commit); err != nil {
					t.Error(err)
				}
			}
			return storetest.None
		})
		flipped := commit.Head()
		flipped.Since = flipped.Seq
		same(t, load(t, reader, "spread-1"), state{store.Loaded{Head: flipped}, holding(replacement)})
	})
}

func TestLoadHoldsOnlyTheServedModelAndNoDecisions(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		storetest.BreaksInvariants(t)
		vector := func(model string) memory.Records {
			return memory.Records{Vectors: []memory.Vector{{ID: 1, Model: model, Embedding: [][]int16{{1}}}}}
		}
		old, next := write(t, st, vector("old")), write(t, st, vector("next"))
		write(t, st, memory.Records{Decisions: []memory.Decision{{New: 2, Old: 1}}})
		got := contents{}
		loaded, err := st.Load(t.Context(), store.LoadRequest{}, got)
		is(t, err, nil)
		same(t, got, holding(old))

		switched := loaded.Head
		switched.Model = "next"
		is(t, st.Commit(t.Context(), plan(t, switched, "switch", memory.Records{})), nil)
		_, err = st.Load(t.Context(), store.LoadRequest{Since: loaded.Head}, got)
		is(t, err, nil)
		same(t, got, holding(next))
	})
}

func TestReadsSetUpNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Open(t, location)
		_, headErr := st.Head(t.Context())
		_, loadErr := st.Load(t.Context(), store.LoadRequest{}, contents{})
		_, historyErr := st.History(t.Context(), store.Head{}, []int64{1})
		for _, err := range []error{headErr, loadErr, historyErr} {
			if !errors.Is(err, store.ErrMissing) {
				is(t, err, store.ErrNoSchema)
			}
		}
		_, writes := conn.Counts()
		same(t, writes, 0)
	})
}

func TestALoadStartsOverUnlessTheStoreHoldsItsMark(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		first, commit := fact(1, "first"), store.NewCommit(head(t, st))
		is(t, commit.Add(store.Change{Records: first}, store.Receipt{Key: "k", RequestHash: "h", Response: store.Salted(`"é"`)}), nil)
		is(t, st.Commit(t.Context(), commit), nil)
		if got := load(t, st).Head; got != commit.Head() || got.Mark.Key != "k" {
			t.Fatalf("loaded %+v after committing %+v", got, commit.Head())
		}
		second, ofAnotherHistory := write(t, st, fact(2, "second")), commit.Head()
		ofAnotherHistory.Mark.Proof = store.Salted(`h"é"`)
		for since, want := range map[store.Head]contents{commit.Head(): holding(second), ofAnotherHistory: holding(first, second)} {
			got := contents{}
			_, err := st.Load(t.Context(), store.LoadRequest{Since: since}, got)
			is(t, err, nil)
			same(t, got, want)
		}
	})
}
