package commit

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// queueOn returns a queue with a warm snapshot.
func queueOn(t *testing.T, conn store.Conn) *Queue {
	st := store.New(conn, false)
	source := corpus.NewCache(1<<20, slog.New(slog.DiscardHandler)).NewSource(t.Context(), "default", st, 0)
	if _, err := source.Snapshot(t.Context()); err != nil {
		t.Fatal(err)
	}
	q := NewQueue(t.Context(), st, source, time.Minute, func([]memory.Decision) {})
	t.Cleanup(q.Drain)
	return q
}

// writePlannedIn sends an empty write, whose plan takes that long and ends with outcome.
func (q *Queue) writePlannedIn(caller, key string, planning time.Duration, outcome error) error {
	_, err := q.submit(caller, store.Receipt{Key: key}, store.Head{}, func(*corpus.Snapshot) (store.Change, string, error) {
		time.Sleep(planning)
		return store.Change{}, "{}", outcome
	})
	return err
}

// On the bubble's clock only plans take time, so a wait counts the slow plans that went first.
func TestWriteWaitsForOneSlowPlanOfAnotherCaller(t *testing.T) {
	for name, outcome := range map[string]error{"that lands": nil, "that is refused": api.ErrConflict} {
		t.Run(name, func(t *testing.T) {
			storetest.InBubble(t, filepath.Join(t.TempDir(), "store.db"), func(t *testing.T, conn store.Conn) {
				q := queueOn(t, conn)
				var heavy sync.WaitGroup
				for i := range 16 {
					heavy.Go(func() { _ = q.writePlannedIn("heavy", fmt.Sprint(i), time.Second, outcome) })
				}
				synctest.Wait()
				for i := range 5 {
					time.Sleep(time.Second / 4)
					began := time.Now()
					if err := q.writePlannedIn("light", fmt.Sprint("light", i), 0, nil); err != nil || time.Since(began) > time.Second {
						t.Errorf("write %d waited %v, with error %v", i, time.Since(began), err)
					}
				}
				heavy.Wait()
			})
		})
	}
}

func TestSlowCallerIsNotStarvedByQuickOnes(t *testing.T) {
	storetest.InBubble(t, filepath.Join(t.TempDir(), "store.db"), func(t *testing.T, conn store.Conn) {
		q := queueOn(t, conn)
		var quick, slow sync.WaitGroup
		for caller := range 3 {
			quick.Go(func() {
				for i := range 30 {
					_ = q.writePlannedIn(fmt.Sprint(caller), fmt.Sprint(caller, "-", i), 40*time.Millisecond, nil)
				}
			})
		}
		began := time.Now()
		for i := range 3 {
			slow.Go(func() { _ = q.writePlannedIn("slow", fmt.Sprint(i), 100*time.Millisecond, nil) })
		}
		if slow.Wait(); time.Since(began) > time.Second {
			t.Errorf("three slow writes took %v", time.Since(began))
		}
		quick.Wait()
	})
}
