package faults

import (
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// eachEngine gives the faults to the proxy, so that they pass through the real HTTP clients.
func eachEngine(t *testing.T, options host.Options, test func(*testing.T, worker, *storetest.Proxy)) {
	for _, backEnd := range storetest.BackEnds {
		if backEnd != "sqlite" {
			t.Run(backEnd, func(t *testing.T) {
				t.Parallel()
				location := storetest.Database(t, backEnd)
				_, conn := storetest.Init(t, location)
				test(t, newWorker(t, conn, options), storetest.ProxyOf(t, location))
			})
		}
	}
}

func always(fault storetest.Fault) storetest.Rule {
	return func(int, store.Statement) storetest.Fault { return fault }
}

// awaitStatus asks until the store has that status, since a probe under way may be older than the change.
func (w worker) awaitStatus(want string) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		health, err := api.GetHealth.Call(w.t.Context(), w.As(admin, name), api.None{})
		check(w.t, err)
		if health.Status == want {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("health is %+v, want %s", health, want)
		}
	}
}

func TestWritesRideOutFaultsOnTheWire(t *testing.T) {
	t.Parallel()
	eachEngine(t, host.Options{}, func(t *testing.T, w worker, proxy *storetest.Proxy) {
		var facts []string
		for i, fault := range storetest.Faults {
			writes := 0
			proxy.Follow(func(_ int, statement store.Statement) storetest.Fault {
				if statement.Write {
					if writes++; writes%2 == 1 {
						return fault
					}
				}
				return storetest.None
			})
			facts = append(facts, numbered(2*i, 2)...)
			if result := w.remember("", facts[2*i]); len(result.MemoryIDs) != 1 {
				t.Errorf("%s: the absorb reported %+v", fault, result)
			}
			w.mustImport(store.Append, facts[2*i+1])
			proxy.Deliver()
			w.wantLive(facts...)
		}
		w.wantSound()
	})
}

func TestHealthAndRequestsFollowAnOutage(t *testing.T) {
	t.Parallel()
	for _, fault := range []storetest.Fault{storetest.Busy, storetest.Hang} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			eachEngine(t, host.Options{StoreTimeout: time.Second}, func(t *testing.T, w worker, proxy *storetest.Proxy) {
				w.awaitStatus(api.StatusOK)
				proxy.Follow(always(fault))
				w.awaitStatus(api.StatusDown)
				if _, err := api.List.Call(t.Context(), w.As(admin, name), api.ListRequest{Limit: 1}); api.CodeOf(err) != "store_unavailable" {
					t.Errorf("a read gave %v", err)
				}
				if _, err := w.absorb("key", "", keyFact); err == nil {
					t.Error("an absorb succeeded")
				}
				if sent := proxy.Counts(); sent.Writes > 0 || sent.Requests > 50 {
					t.Errorf("the worker sent %+v to a database that was down", sent)
				}

				proxy.Follow(nil)
				w.awaitStatus(api.StatusOK)
				// On a busy machine a second's patience may run out again. The key makes another try safe.
				_, err := w.absorb("key", "", keyFact)
				for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); {
					_, err = w.absorb("key", "", keyFact)
				}
				check(t, err)
				patient := newWorker(t, w.conn, host.Options{})
				patient.wantLive(keyFact)
				patient.wantSound()
			})
		})
	}
}
