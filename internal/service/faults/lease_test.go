package faults

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

var strategies = []store.Strategy{store.Append, store.Merge, store.Replace}

// eachStrategy tries every strategy on SQLite, and by default only replace on D1 and libSQL.
func eachStrategy(t *testing.T, test func(t *testing.T, backEnd string, strategy store.Strategy)) {
	for _, backEnd := range storetest.BackEnds {
		for _, strategy := range strategies {
			if long || backEnd == "sqlite" || strategy == store.Replace && backEnd != "gateway" {
				t.Run(backEnd+"/"+string(strategy), func(t *testing.T) {
					t.Parallel()
					test(t, backEnd, strategy)
				})
			}
		}
	}
}

func stages(statement store.Statement) bool {
	return strings.HasPrefix(statement.SQL, "INSERT INTO memweir_staging")
}

// The importer stops before each of its requests in turn, from the one after it has the lease.
func TestAFrozenImporterCannotPublishAfterAnotherTookOver(t *testing.T) {
	const firstUnderLease = 4 // after a refresh, the sweep's read, and the lease itself
	eachStrategy(t, func(t *testing.T, backEnd string, strategy store.Strategy) {
		for n, frozen := firstUnderLease, true; frozen && !t.Failed(); n++ {
			t.Run(fmt.Sprint("request ", n), func(t *testing.T) {
				frozen = false
				inWorld(t, backEnd, func(w world) { frozen = freezeAndTakeOver(w, strategy, n) })
			})
			if !frozen && n == firstUnderLease {
				t.Error("the importer was never frozen")
			}
		}
	})
}

func freezeAndTakeOver(w world, strategy store.Strategy, request int) (frozen bool) {
	sleeper, successor := w.worker(), w.worker()
	sleeper.remember("", oldFact)
	thaw, ended := make(chan struct{}), make(chan error, 1)
	audited := false // The requests of the audit trail follow the commit, which ends the lease.
	sleeper.conn.Follow(func(n int, statement store.Statement) storetest.Fault {
		if audited = audited || strings.Contains(statement.SQL, "memweir_entries"); n == request && !audited {
			ended <- errFrozen
			<-thaw
		}
		return storetest.None
	})
	go func() {
		_, err := sleeper.importFacts("", strategy, newFact)
		ended <- err
	}()
	if err := <-ended; !errors.Is(err, errFrozen) {
		check(w.t, err)
		return false
	}

	if _, err := successor.importFacts("", store.Append, keyFact); api.CodeOf(err) != "import_in_progress" {
		w.t.Errorf("under a live lease a second import gave %v", err)
	}
	w.expireLeases()
	// The sleeper wakes while its successor holds the lease, so it must not pass for the holder.
	var woken error
	successor.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
		if stages(statement) {
			close(thaw)
			woken = <-ended
		}
		return storetest.None
	})
	successor.mustImport(store.Append, keyFact)
	if !errors.Is(woken, store.ErrLeaseLost) || !strings.Contains(woken.Error(), "nothing was imported") {
		w.t.Errorf("the woken importer reported %v", woken)
	}
	successor.sweep()
	sleeper.wantLive(oldFact, keyFact)
	successor.wantSound()
	if rows := w.rows(); rows != "4" {
		w.t.Errorf("the sweep left %s rows, want two memories and their vectors", rows)
	}
	return true
}

var errFrozen = errors.New("frozen")

func TestASweepBeforeEveryRequestSparesALiveImport(t *testing.T) {
	eachStrategy(t, func(t *testing.T, backEnd string, strategy store.Strategy) {
		inWorld(t, backEnd, func(w world) {
			importer, sweeper := w.worker(), w.worker()
			importer.conn.Follow(func(n int, _ store.Statement) storetest.Fault {
				swept, err := api.Sweep.Call(w.t.Context(), sweeper.As(admin, name), api.SweepRequest{ImportAgeSeconds: new(0)})
				if err != nil || swept != (api.Swept{}) {
					w.t.Errorf("before request %d the sweep took %+v, %v", n, swept, err)
				}
				return storetest.None
			})
			importer.mustImport(strategy, newFact, keyFact)
			sweeper.wantLive(newFact, keyFact)
			sweeper.wantSound()
		})
	})
}

func TestAnImportWhoseRowsWereSweptCannotPublish(t *testing.T) {
	eachStrategy(t, func(t *testing.T, backEnd string, strategy store.Strategy) {
		inWorld(t, backEnd, func(w world) {
			importer, sweeper := w.worker(), w.worker()
			importer.remember("", oldFact)
			var staged bool
			var swept api.Swept
			importer.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
				if staged {
					w.expireLeases()
					swept = sweeper.sweep()
				}
				staged = stages(statement)
				return storetest.None
			})
			if _, err := importer.importFacts("", strategy, newFact); !errors.Is(err, store.ErrLeaseLost) || swept.Rows != 2 {
				w.t.Errorf("the import gave %v, and the sweep %+v", err, swept)
			}
			sweeper.wantLive(oldFact)
			sweeper.wantSound()
		})
	})
}

// This one runs on the database's real clock.
func TestTheHeartbeatKeepsASlowImportFromTheSweep(t *testing.T) {
	const term = 4 * time.Second
	t.Parallel()
	storetest.Each(t, func(t *testing.T, location string) {
		t.Parallel()
		_, conn := storetest.Init(t, location)
		importer := newWorker(t, conn, host.Options{ImportLease: term})
		sweeper := newWorker(t, connect(t, location), host.Options{})
		var delayed atomic.Bool
		importer.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
			if stages(statement) && !delayed.Swap(true) {
				for began := time.Now(); time.Since(began) < term+term/8; time.Sleep(term / 16) {
					sweeper.sweep()
				}
			}
			return storetest.None
		})
		importer.mustImport(store.Replace, newFact)
		if live := sweeper.live(); !delayed.Load() || !slices.Equal(live, []string{newFact}) {
			t.Errorf("delayed: %v; the store shows %q", delayed.Load(), live)
		}
		sweeper.wantSound()
	})
}
