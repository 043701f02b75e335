package service_test

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// On the bubble's clock only plans take time, so a wait counts the slow plans that went first.
func TestWriteWaitsForOneSlowPlanOfAnotherCaller(t *testing.T) {
	for name, outcome := range map[string]error{"that lands": nil, "that is refused": api.ErrConflict} {
		t.Run(name, func(t *testing.T) {
			storetest.InBubble(t, filepath.Join(t.TempDir(), "store.db"), func(t *testing.T, conn store.Conn) {
				w := faultyWorkerOn(t, conn, time.Minute)
				var heavy sync.WaitGroup
				for i := range 16 {
					heavy.Go(func() { _ = w.WritePlannedIn("heavy", fmt.Sprint(i), time.Second, outcome) })
				}
				synctest.Wait()
				for i := range 5 {
					time.Sleep(time.Second / 4)
					began := time.Now()
					if err := w.WritePlannedIn("light", fmt.Sprint("light", i), 0, nil); err != nil || time.Since(began) > time.Second {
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
		w := faultyWorkerOn(t, conn, time.Minute)
		var quick, slow sync.WaitGroup
		for caller := range 3 {
			quick.Go(func() {
				for i := range 30 {
					_ = w.WritePlannedIn(fmt.Sprint(caller), fmt.Sprint(caller, "-", i), 40*time.Millisecond, nil)
				}
			})
		}
		began := time.Now()
		for i := range 3 {
			slow.Go(func() { _ = w.WritePlannedIn("slow", fmt.Sprint(i), 100*time.Millisecond, nil) })
		}
		if slow.Wait(); time.Since(began) > time.Second {
			t.Errorf("three slow writes took %v", time.Since(began))
		}
		quick.Wait()
	})
}
