package commit_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A faultyWorker is a service with a warm snapshot, and the connection under it.
type faultyWorker struct {
	*service.Service
	*storetest.Conn
	t *testing.T
}

func newFaultyWorker(t *testing.T, location string) faultyWorker {
	t.Helper()
	_, conn := storetest.Init(t, location)
	return faultyWorkerOn(t, conn, time.Minute)
}

func faultyWorkerOn(t *testing.T, database store.Conn, patience time.Duration) faultyWorker {
	t.Helper()
	conn := storetest.Wrap(database)
	stores := []host.StoreOptions{{Name: "default", Store: store.New(conn, false)}}
	w := faultyWorker{servicetest.New(t, host.Options{StoreTimeout: patience, Stores: stores}), conn, t}
	if _, err := api.List.Call(t.Context(), w.As(memory.Admin(), "default"), api.ListRequest{Limit: 1}); err != nil {
		t.Fatal(err)
	}
	conn.Follow(nil)
	return w
}

func (w faultyWorker) queued() int {
	call, _ := w.Authorize(memory.Admin(), "default", memory.RoleAdmin) // an admin may use every store
	return call.Queue.Queued()
}

// eachInBubble is for tests in which a worker's patience runs out.
func eachInBubble(t *testing.T, test func(t *testing.T, database store.Conn)) {
	storetest.Each(t, func(t *testing.T, location string) { storetest.InBubble(t, location, test) })
}

func (w faultyWorker) absorb(key string, facts ...string) (api.Absorbed, error) {
	return api.Absorb.Call(w.t.Context(), w.As(memory.Admin(), "default"), api.AbsorbRequest{Key: key, Facts: facts})
}

// expectStored absorbs one fact, named by its key. A second write of it would be a duplicate, and store nothing.
func (w faultyWorker) expectStored(key string) (id int64) {
	w.t.Helper()
	result, err := w.absorb(key, "fact "+key)
	if err != nil || len(result.MemoryIDs) != 1 {
		w.t.Errorf("absorb %s: %+v, %v", key, result, err)
		return 0
	}
	return result.MemoryIDs[0]
}

func (w faultyWorker) expectError(key string, want error) {
	w.t.Helper()
	_, err := w.absorb(key, "fact "+key)
	if !errors.Is(err, want) || errors.Is(err, store.ErrOutcomeUnknown) && (errors.Is(err, store.ErrRefused) || errors.Is(err, store.ErrPassing)) {
		w.t.Errorf("absorb %s: error %v, want only %v", key, err, want)
	}
}

// expectCommitted ends the faults, and reads the head.
func (w faultyWorker) expectCommitted(commits, memories int64) {
	w.t.Helper()
	w.Follow(nil)
	if head, err := store.New(w.Conn, false).Head(w.t.Context()); err != nil || head.Seq != commits || head.NextID != memories+1 {
		w.t.Errorf("head is %+v, %v; want %d commits and %d memories", head, err, commits, memories)
	}
}

// faultsInTurn applies one fault to each request, and the last to all the rest.
func faultsInTurn(faults ...storetest.Fault) storetest.Rule {
	return func(n int, _ store.Statement) storetest.Fault { return faults[min(n, len(faults))-1] }
}

func TestWriteTakesTwoRequests(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		w.expectStored("a")
		if requests, writes := w.Counts(); requests != 2 || writes != 1 {
			t.Errorf("%d requests, %d writes", requests, writes)
		}
	})
}

func TestWriteLandsOnceWhicheverRequestFails(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		var writes int64
		for _, fault := range storetest.Faults {
			for n := 1; n <= 2; n++ {
				writes++
				w.Fail(n, fault)
				w.expectStored(fmt.Sprint(writes))
				w.Deliver(t.Context())
				w.expectCommitted(writes, writes)
			}
		}
	})
}

func TestLateCommitThatOvertakesItsRetrySettlesTheWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		w.Follow(func(n int, _ store.Statement) storetest.Fault {
			if n == 2 {
				return storetest.Hold
			}
			if n == 4 && w.Deliver(t.Context()) != 1 {
				t.Error("the late commit did not land")
			}
			return storetest.None
		})
		w.expectStored("a")
		w.expectCommitted(1, 1)
	})
}

func TestUnknownOutcomeIsNeverReportedAsFailure(t *testing.T) {
	const ok, busy = storetest.None, storetest.Busy
	for name, rule := range map[string]storetest.Rule{
		"landed, then out of reach":  faultsInTurn(ok, storetest.LoseReply, busy),
		"held, then no receipt seen": faultsInTurn(ok, storetest.Hold, ok, busy),
	} {
		t.Run(name, func(t *testing.T) {
			eachInBubble(t, func(t *testing.T, database store.Conn) {
				w := faultyWorkerOn(t, database, time.Second)
				w.Follow(rule)
				w.expectError("a", store.ErrOutcomeUnknown)
				w.Deliver(t.Context())
				w.expectCommitted(1, 1)
				faultyWorkerOn(t, database, time.Second).expectStored("a")
				w.expectCommitted(1, 1)
			})
		})
	}
}

func TestHeadPastTheAttemptMakesFailureDefinite(t *testing.T) {
	eachInBubble(t, func(t *testing.T, database store.Conn) {
		w, rival := faultyWorkerOn(t, database, time.Second), faultyWorkerOn(t, database, time.Second)
		rule := faultsInTurn(storetest.None, storetest.Hold, storetest.None, storetest.Busy)
		w.Follow(func(n int, statement store.Statement) storetest.Fault {
			if n == 2 {
				rival.expectStored("rival")
			}
			return rule(n, statement)
		})
		w.expectError("a", store.ErrPassing)
		w.Deliver(t.Context())
		w.expectCommitted(1, 1)
	})
}

func TestWriteGivesUpOnADatabaseThatHangs(t *testing.T) {
	for want, rule := range map[error]storetest.Rule{
		context.DeadlineExceeded: faultsInTurn(storetest.Hang),
		store.ErrOutcomeUnknown:  faultsInTurn(storetest.None, storetest.Hang),
	} {
		eachInBubble(t, func(t *testing.T, database store.Conn) {
			w := faultyWorkerOn(t, database, time.Second)
			w.Follow(rule)
			w.expectError("a", want)
		})
	}
}

// whileBlocked runs the writes while an earlier one is held at its commit, so that they queue up behind it.
func (w faultyWorker) whileBlocked(then storetest.Rule, writes ...func()) {
	var all sync.WaitGroup
	w.Follow(func(n int, statement store.Statement) storetest.Fault {
		if n == 2 {
			for _, write := range writes {
				all.Go(write)
			}
			for w.queued() < len(writes) {
				time.Sleep(time.Millisecond)
			}
		}
		return then(n, statement)
	})
	w.expectStored("first")
	all.Wait()
}

func TestWaitingWritesShareACommit(t *testing.T) {
	for _, fault := range []storetest.Fault{storetest.None, storetest.LoseReply} {
		storetest.Each(t, func(t *testing.T, location string) {
			w := newFaultyWorker(t, location)
			var stored, invalid atomic.Int32
			sameFact := func() {
				result, err := w.absorb("", "said by all")
				if err != nil {
					t.Error(err)
				}
				stored.Add(int32(len(result.MemoryIDs)))
			}
			bad := func() {
				metadata, _ := memory.ParseMetadata([]byte(`{"supersedes": 99}`))
				_, err := api.Absorb.Call(t.Context(), w.As(memory.Admin(), "default"), api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: metadata}})
				if api.CodeOf(err) == "bad_request" {
					invalid.Add(1)
				}
			}
			ok := storetest.None
			w.whileBlocked(faultsInTurn(ok, ok, ok, fault, ok), sameFact, sameFact, bad, sameFact, func() { w.expectStored("other") })
			if stored.Load() != 1 || invalid.Load() != 1 {
				t.Errorf("stored %d times, %d refused; want 1 of each", stored.Load(), invalid.Load())
			}
			w.expectCommitted(2, 3)
		})
	}
}

func TestLateCommitSettlesOnlyItsOwnWrites(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		w.whileBlocked(func(n int, _ store.Statement) storetest.Fault {
			if n == 2 {
				return storetest.Hold
			}
			if n == 4 { // the retry, which the second write has joined
				w.Deliver(t.Context())
				return storetest.LoseReply
			}
			return storetest.None
		}, func() { w.expectStored("second") })
		w.expectCommitted(2, 2)
	})
}

func TestGroupOverTheSizeLimitIsSplit(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		var next atomic.Int32
		large := func() { // each control character takes 7 bytes on its way
			facts := make([]string, 80)
			for i := range facts {
				facts[i] = fmt.Sprint(next.Add(1), strings.Repeat("\x01", 1900))
			}
			if _, err := w.absorb("", facts...); err != nil {
				t.Error(err)
			}
		}
		w.whileBlocked(faultsInTurn(storetest.None), large, large)
		w.expectCommitted(3, 161)
	})
}

func TestKeyServesOneRequest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		w := newFaultyWorker(t, location)
		w.Follow(func(n int, _ store.Statement) storetest.Fault {
			if n == 2 {
				w.expectError("a", api.ErrInProgress)
			}
			return storetest.None
		})
		w.expectStored("a")
		if _, err := w.absorb("a", "another fact"); !errors.Is(err, api.ErrKeyConflict) {
			t.Errorf("error %v", err)
		}
		w.expectCommitted(1, 1)
	})
}

func TestTwoServicesSendingTheSameKeysStoreEachOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		const clients, each = 4, 10
		var ids [2][clients * each]int64
		var all sync.WaitGroup
		for i := range ids {
			w := newFaultyWorker(t, location)
			for client := range clients {
				all.Go(func() {
					for n := client * each; n < (client+1)*each; n++ {
						ids[i][n] = w.expectStored(fmt.Sprint(n))
					}
				})
			}
		}
		all.Wait()
		sorted := slices.Compact(slices.Sorted(slices.Values(ids[0][:])))
		if ids[0] != ids[1] || len(sorted) != clients*each || slices.Max(sorted) != clients*each {
			t.Errorf("the services answered with the ids %v", ids)
		}
	})
}

func TestHealthFollowsTheStoreDownAndUp(t *testing.T) {
	eachInBubble(t, func(t *testing.T, database store.Conn) {
		w := faultyWorkerOn(t, database, time.Second)
		for _, step := range []struct {
			fault  storetest.Fault
			status string
		}{{storetest.None, api.StatusOK}, {storetest.Busy, api.StatusDown}, {storetest.Hang, api.StatusDown}, {storetest.None, api.StatusOK}} {
			w.Follow(faultsInTurn(step.fault))
			if health, err := api.GetHealth.Call(t.Context(), w.As(memory.Admin(), "default"), api.None{}); err != nil || health.Status != step.status {
				t.Errorf("with the fault %q, health is %+v, %v", step.fault, health, err)
			}
		}
	})
}

func TestAWriteThatAReplaceRefusesDoesNotTakeTheReplaceWithIt(t *testing.T) {
	w := newFaultyWorker(t, filepath.Join(t.TempDir(), "store.db"))
	var late sync.WaitGroup
	waitForQueue := func(writes int) {
		for w.queued() < writes {
			time.Sleep(time.Millisecond)
		}
	}
	// One write is held at its commit until a second, and behind that the import's, wait for the same round.
	interfere := func(int, int) {
		held := make(chan struct{})
		w.Follow(func(n int, _ store.Statement) storetest.Fault {
			if n == 2 {
				close(held)
				waitForQueue(2)
			}
			return storetest.None
		})
		late.Go(func() { w.expectError("first", store.ErrReplaceInProgress) })
		<-held
		late.Go(func() { w.expectError("second", store.ErrReplaceInProgress) })
		waitForQueue(1)
	}
	file, err := transfer.Open(strings.NewReader(`{"id":40,"content":"new"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	admin := w.As(memory.Admin(), "default")
	_, err = api.Import.Call(t.Context(), admin, api.ImportRequest{File: file, Strategy: "replace", Progress: interfere})
	if late.Wait(); err != nil {
		t.Fatal(err)
	}
	if page, err := api.List.Call(t.Context(), admin, api.ListRequest{}); err != nil || page.Total != 1 || page.Memories[0].ID != 40 {
		t.Errorf("the store shows %+v, %v", page, err)
	}
}
