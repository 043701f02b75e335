package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func TestOnlyOverdueRowsAndOldTransientReceiptsAreRemoved(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		now := memory.Timestamp(time.Now())
		head, err := st.Head(t.Context())
		is(t, err, nil)
		keys := []string{store.TransientKey(now.Add(-31 * 24 * time.Hour)), store.TransientKey(now), "a-callers"}
		commit := store.NewCommit(head)
		for i, expiry := range []time.Time{now, now.Add(time.Hour), {}} { // overdue, prolonged meanwhile, and purged meanwhile
			id := int64(i + 1)
			is(t, commit.Add(store.Change{Records: memory.Records{
				Memories: []*memory.Memory{{ID: id, Content: "a\x00b", CreatedAt: now, ExpiresAt: expiry}},
				States:   []memory.StateChange{{ID: id, Retirements: memory.Retirements{{State: memory.Deleted, At: now}}}},
			}}, store.Receipt{Key: keys[i], Response: "{}"}), nil)
		}
		is(t, st.Commit(t.Context(), commit), nil)
		is(t, st.RemoveOverdue(t.Context(), head.Generation, []int64{1, 2, 3}, now), nil)
		left := contents{}
		loaded, err := st.Load(t.Context(), store.LoadRequest{Keys: keys}, left)
		is(t, err, nil)
		same(t, fmt.Sprint(len(left), left["memory 1"], left["state 1"]), "4 <nil> <nil>")
		same(t, []string{loaded.Receipts[keys[0]].Key, loaded.Receipts[keys[1]].Key, loaded.Receipts[keys[2]].Key}, []string{"", keys[1], keys[2]})
	})
}
