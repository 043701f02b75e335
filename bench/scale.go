package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	scaleRounds = 200
	scaleStarts = 3
	// longFactor is how many times the large store the one of -long is.
	longFactor = 10
)

// A footprint is what a store of some size costs.
type footprint struct {
	starts, searches, rounds timings
	heap, file, counted      float64 // bytes for each memory: live heap, the snapshot file, and the cache's own count
}

// bytes counts the whole snapshot file, whichever of its pages are resident.
func (f *footprint) bytes() float64 { return f.heap + f.file }

// scale measures how time and memory follow the size of a store.
func scale(l *lab) error {
	small, err := l.footprint(l.small)
	if err != nil {
		return err
	}
	large, err := l.footprint(l.large)
	if err != nil {
		return err
	}
	var v verdict
	fmt.Printf("targets at %d memories\n", l.large)
	v.atMost("absorb then search, times the small store's", large.rounds.over(small.rounds), 2)
	v.atMost("bytes for each memory", large.bytes(), 1400)
	v.atMost("the cache's count is off by, in percent", 100*math.Abs(large.counted/large.bytes()-1), 15)
	v.atMost("seconds from start to first search", large.starts.percentile(50).Seconds(), 3)
	if !l.long {
		return v.missed
	}
	huge, err := l.footprint(longFactor * l.large)
	if err != nil {
		return err
	}
	v.atMost("growth of the start", huge.starts.over(large.starts), longFactor)
	v.atMost("growth of absorb then search", huge.rounds.over(large.rounds), longFactor)
	v.atMost("growth of the memory", longFactor*huge.bytes()/large.bytes(), longFactor)
	return v.missed
}

func (l *lab) footprint(memories int) (f footprint, err error) {
	queries, err := l.queries()
	if err != nil {
		return f, err
	}
	machine, err := l.stocked(memories)
	if err != nil {
		return f, err
	}
	if err := f.weigh(l, machine, memories); err != nil {
		return f, err
	}
	machine.Binary = l.binary
	machine.Setenv("MEMWEIR_CORPUS_CACHE_BUDGET_MB", "")
	if err := makeSnapshot(machine); err != nil {
		return f, err
	}
	if err := f.time(machine, queries); err != nil {
		return f, err
	}
	fmt.Printf("%d memories\n  start to first search: %s\n  search: %s\n  absorb then search: %s\n  for each: %.0f bytes of heap and %.0f of the snapshot file; the cache counts %.0f\n",
		memories, f.starts, f.searches, f.rounds, f.heap, f.file, f.counted)
	return f, nil
}

func (f *footprint) time(machine *rig.Machine, queries []passage) error {
	const n = warmUps + scaleRounds
	for {
		start := time.Now()
		server, err := serveAndSearch(machine)
		if err != nil {
			return err
		}
		if f.starts.since(start); len(f.starts) < scaleStarts {
			server.Kill()
			continue
		}
		var searchErr error
		f.searches, searchErr = timeSearches(server, queries[:n])
		f.rounds, err = timeEach(queries[n:2*n], func(i int, query string) error {
			return errors.Join(absorbNew(server, i, queries[2*n+i].Content), searchByMeaning(server, query))
		})
		return errors.Join(searchErr, err, server.Stop())
	}
}

func serveAndSearch(machine *rig.Machine) (*rig.Server, error) {
	server, err := machine.Serve()
	if err != nil {
		return nil, err
	}
	if err := searchByMeaning(server, firstQuery); err != nil {
		server.Kill()
		return nil, err
	}
	return server, nil
}

// weigh takes off the heap of a server with one memory, which is mostly the model.
func (f *footprint) weigh(l *lab, machine *rig.Machine, memories int) error {
	bare, err := l.stocked(1)
	if err != nil {
		return err
	}
	_, base, err := l.loadedVitals(bare)
	if err != nil {
		return err
	}
	if _, _, err := l.loadedVitals(machine); err != nil { // The observed server is another build, which reads only its own file.
		return err
	}
	machine.Setenv("MEMWEIR_CORPUS_CACHE_BUDGET_MB", "1") // a store over the budget is kept, and its count logged
	ended, full, err := l.loadedVitals(machine)
	if err != nil {
		return err
	}
	count, err := logged(ended, `over the snapshot budget.* bytes=(\d+)`)
	if err != nil {
		return err
	}
	counted, err := strconv.ParseFloat(count, 64)
	if err != nil {
		return err
	}
	file, err := snapshotBytes(machine)
	n := float64(memories)
	f.heap, f.file, f.counted = float64(full.Heap-base.Heap)/n, float64(file)/n, counted/n
	return err
}

func (l *lab) loadedVitals(machine *rig.Machine) (ended *rig.Server, v vitals, err error) {
	if err := l.observe(machine); err != nil {
		return nil, v, err
	}
	server, err := serveAndSearch(machine)
	if err != nil {
		return nil, v, err
	}
	v, err = vitalsOf(server)
	return server, v, errors.Join(err, server.Stop())
}
