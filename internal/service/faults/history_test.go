package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A step is what one call saw live under the claim key, and the memory that it put in its place, if any.
type step struct {
	saw   []int64
	wrote int64
}

// chain is a claim key as one sequential process would keep it: one live memory, superseded by the next id.
var chain = porcupine.Model{
	Init: func() any { return int64(1) },
	Step: func(state, _, output any) (bool, any) {
		live, s := state.(int64), output.(step)
		if s.wrote == 0 {
			return slices.Equal(s.saw, []int64{live}), live
		}
		return slices.Equal(s.saw, []int64{live}) && s.wrote == live+1, s.wrote
	},
}

type history struct {
	clock atomic.Int64
	mu    sync.Mutex
	calls []porcupine.Operation
}

// record repeats a call until it is answered, as a client would.
func (h *history) record(t *testing.T, call func() (step, error)) {
	began := h.clock.Add(1)
	s, err := call()
	for attempt := 1; err != nil && attempt < 10; attempt++ {
		s, err = call()
	}
	if err != nil {
		t.Error(err)
	}
	ended := h.clock.Add(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, porcupine.Operation{Call: began, Output: s, Return: ended})
}

func (h *history) write(w worker, version int) {
	h.record(w.t, func() (step, error) {
		result, err := w.absorb(fmt.Sprint("key-", version), claim, fmt.Sprint("Billing runs on build ", version))
		if err != nil {
			return step{}, err
		}
		return step{saw: result.Decisions[0].Supersedes, wrote: int64(result.Decisions[0].MemoryID)}, nil
	})
}

func (h *history) read(w worker) {
	h.record(w.t, func() (s step, err error) {
		page, err := api.List.Call(w.t.Context(), w.As(admin, name), api.ListRequest{Limit: 10})
		for _, m := range page.Memories {
			s.saw = append(s.saw, m.ID)
		}
		return s, err
	})
}

// flaky fails about one request in eight, and lets held ones arrive at any later time.
func flaky(w worker, seed uint64) storetest.Rule {
	return func(n int, _ store.Statement) storetest.Fault {
		switch draw := rand.New(rand.NewPCG(seed, uint64(n))).IntN(8 * len(storetest.Faults)); {
		case draw < len(storetest.Faults):
			return storetest.Faults[draw]
		case draw%4 == 0:
			w.conn.Deliver(w.t.Context())
		}
		return storetest.None
	}
}

func TestConcurrentWorkersAreLinearizable(t *testing.T) {
	const workers, clients, callsEach = 3, 9, 16
	storetest.Each(t, func(t *testing.T, location string) {
		storetest.Init(t, location)
		var pool []worker
		for range workers {
			pool = append(pool, newWorker(t, connect(t, location), host.Options{}))
		}
		pool[0].remember(claim, oldFact)
		for i, w := range pool {
			w.conn.Follow(flaky(w, uint64(i)))
		}
		var h history
		var group sync.WaitGroup
		for client := range clients {
			random := rand.New(rand.NewPCG(1, uint64(client)))
			group.Go(func() {
				for call := range callsEach {
					if w := pool[random.IntN(workers)]; random.IntN(2) == 0 {
						h.write(w, client*callsEach+call)
					} else {
						h.read(w)
					}
				}
			})
		}
		group.Wait()
		for _, w := range pool {
			w.conn.Follow(nil)
			w.conn.Deliver(t.Context())
			h.read(w)
		}
		if !porcupine.CheckOperations(chain, h.calls) {
			t.Errorf("no order of the calls explains what they saw: %+v", h.calls)
		}
		pool[0].wantSound()
	})
}

func TestTheCheckerNoticesAStaleRead(t *testing.T) {
	inWorld(t, "sqlite", func(w world) {
		lagging := newWorker(w.t, w, host.Options{Stores: []host.StoreOptions{{MaxStaleness: time.Second}}})
		lagging.remember(claim, oldFact)
		var h history
		h.write(w.worker(), 1)
		time.Sleep(time.Second)
		h.read(lagging)
		if !porcupine.CheckOperations(chain, h.calls) {
			w.t.Errorf("a read past the staleness bound missed a write: %+v", h.calls)
		}
		h.write(w.worker(), 2)
		h.read(lagging)
		if porcupine.CheckOperations(chain, h.calls) {
			w.t.Errorf("a read within the bound passed as linearizable: %+v", h.calls)
		}
	})
}
