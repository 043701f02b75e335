package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// sampleSize is how many of an operation's cases a remote engine gets by default.
const sampleSize = 2

// An arrival says when held requests reach the database.
type arrival string

const (
	overtaking  arrival = "just before the next write"
	beforeRetry arrival = "after the caller was answered"
	afterRetry  arrival = "after the caller's retry"
)

// A mishap befalls one request, and in an outage all that follow.
type mishap struct {
	request int
	fault   storetest.Fault
	outage  bool
	arrival arrival
}

func (m mishap) String() string {
	return fmt.Sprintf("%s %s %d %s", m.fault, map[bool]string{false: "at", true: "from"}[m.outage], m.request, m.arrival)
}

// A reference is what an operation does when nothing fails.
type reference struct {
	before, after, report, rows string
	writes                      []bool // for each request
}

func (op operation) rehearse(w world) (r reference) {
	actor := op.start(w)
	r.before = w.view()
	rowsBefore := w.rows()
	actor.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
		r.writes = append(r.writes, statement.Write)
		return storetest.None
	})
	report, err := op.run(actor)
	check(w.t, err)
	if r.after, r.report, r.rows = w.view(), report, w.rows(); r.after == r.before && r.rows == rowsBefore {
		w.t.Fatal("the operation changes nothing")
	}
	return r
}

// mishaps lists the cases. One read is the same whether it was applied or not, so it is only lost.
func (r reference) mishaps() (all []mishap) {
	for i, write := range r.writes {
		add := func(fault storetest.Fault, outage bool, when arrival) {
			all = append(all, mishap{i + 1, fault, outage, when})
		}
		add(storetest.LoseRequest, false, "")
		add(storetest.LoseRequest, true, "")
		add(storetest.LoseReply, true, "")
		add(storetest.Hold, true, beforeRetry)
		if write {
			add(storetest.LoseReply, false, "")
			add(storetest.Hold, false, overtaking)
			add(storetest.Hold, false, beforeRetry)
			add(storetest.Hold, true, afterRetry)
		}
		if long {
			add(storetest.Busy, false, "")
			add(storetest.Busy, true, "")
			add(storetest.Hang, false, "")
			add(storetest.Hang, true, "")
		}
	}
	return all
}

func TestAChangeLandsWholeAndOnceWhicheverRequestFails(t *testing.T) {
	for seed, backEnd := range storetest.BackEnds {
		for _, op := range operations {
			t.Run(backEnd+"/"+op.name, func(t *testing.T) {
				t.Parallel()
				var want reference
				inWorld(t, backEnd, func(w world) { want = op.rehearse(w) })
				mishaps := want.mishaps()
				if backEnd != "sqlite" && !long {
					rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(mishaps), func(i, j int) { mishaps[i], mishaps[j] = mishaps[j], mishaps[i] })
					mishaps = mishaps[:sampleSize]
				}
				for _, m := range mishaps {
					t.Run(m.String(), func(t *testing.T) {
						inWorld(t, backEnd, func(w world) { trial{w, op, m, want}.run() })
					})
				}
			})
		}
	}
}

// A trial is one cell of the matrix.
type trial struct {
	world
	op     operation
	mishap mishap
	want   reference
}

func (c trial) run() {
	actor := c.op.start(c.world)
	actor.conn.Follow(c.rule(actor.conn))
	report, err := c.op.run(actor)
	if requests, _ := actor.conn.Counts(); requests < c.mishap.request {
		c.t.Fatalf("the operation ended after %d requests, before the fault", requests)
	}
	actor.conn.Follow(nil)
	if err != nil && !c.mishap.outage && c.mishap.fault != storetest.Hang {
		c.t.Errorf("one failed request ended the operation: %v", err)
	}
	c.wantTruthful(report, err)
	if c.mishap.arrival == beforeRetry && actor.conn.Deliver(c.t.Context()) > 0 {
		c.wantTruthful(report, err)
	}

	retrier := actor
	if c.mishap.request%2 == 0 {
		retrier = c.workerWith(c.op.embedder)
	}
	c.retry(retrier)
	actor.conn.Deliver(c.t.Context())
	c.wantExactlyOne(actor)
}

func (c trial) rule(conn *storetest.Conn) storetest.Rule {
	return func(n int, statement store.Statement) storetest.Fault {
		if n == c.mishap.request || n > c.mishap.request && c.mishap.outage {
			return c.mishap.fault
		}
		if statement.Write && c.mishap.arrival == overtaking {
			conn.Deliver(c.t.Context())
		}
		return storetest.None
	}
}

// wantTruthful holds the store to what the caller was told: all of the change, none, or either.
func (c trial) wantTruthful(report string, err error) {
	c.t.Helper()
	view := c.view()
	switch {
	case view != c.want.before && view != c.want.after:
		c.t.Fatalf("after %v the store shows part of the change:\n%s\nwant all:\n%s", err, view, c.want.after)
	case err == nil && (view != c.want.after || report != c.want.report):
		c.t.Fatalf("it reported %s, want %s; the store shows:\n%s", report, c.want.report, view)
	case err != nil && view != c.want.before && !errors.Is(err, store.ErrOutcomeUnknown) && !c.op.cleansUp:
		c.t.Fatalf("it landed, but the caller was told: %v", err)
	}
}

// retry may have to wait for the lease of an importer that could not give it up.
func (c trial) retry(w worker) {
	report, err := c.op.run(w)
	if errors.Is(err, store.ErrImportInProgress) && c.mishap.outage {
		c.expireLeases()
		report, err = c.op.run(w)
	}
	if err != nil || report != c.want.report {
		c.t.Fatalf("the retry gave %s, %v, want %s", report, err, c.want.report)
	}
}

func (c trial) wantExactlyOne(actor worker) {
	c.expireLeases()
	fresh := c.worker()
	fresh.sweep()
	if view := c.view(); view != c.want.after {
		c.t.Errorf("in the end the store shows:\n%s\nwant:\n%s", view, c.want.after)
	}
	if rows := c.rows(); rows != c.want.rows {
		c.t.Errorf("after a sweep the store has %s rows, want %s", rows, c.want.rows)
	}
	actor.wantLive(fresh.live()...)
	fresh.wantSound()
}
