// Package commit lands writes exactly once: the queue, group commit, receipts and retries. It knows no operation.
package commit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A Queue is the plan-and-commit loop of one store. Each round is two statements:
//
//  1. Refresh the snapshot, with the receipts of all waiting writes. A write that
//     has one is settled by it, never by what happened to its group.
//  2. Plan the others, each on top of those before it, and commit them together.
//     Callers take turns, and what the round has no room or time for waits for the next.
//
// A write whose commit got no answer may land later. It goes on being sent under the
// same key, which is safe since only one commit can take a seq. It is not reported
// as failed until a refresh shows the head at that seq without its receipt.
type Queue struct {
	life    context.Context
	store   *store.Store
	source  *corpus.Source
	timeout time.Duration
	keys    sync.Map // of the writes running in this process
	turns   turns
	decided func([]memory.Decision)

	mu      sync.Mutex // guards the fields below
	queue   []*pending
	running chan struct{} // closed when the loop ends; nil while it does not run
}

// A planFunc returns a write's change and response. It may run many times, and must not block.
type planFunc func(*corpus.Snapshot) (change store.Change, response string, err error)

// A pending is a write in the queue. Only the loop touches it until done is closed.
type pending struct {
	caller  string // whose turns it takes
	receipt store.Receipt
	plan    planFunc
	// deadline is set by the first round, so that a cold load does not use it up.
	deadline time.Time
	// checkedAt, unless zero, is a head that was read for this write, and had no receipt of it.
	checkedAt store.Head
	// doubtfulSeq is the seq at which an unanswered commit of it may yet land, or 0.
	doubtfulSeq int64

	settled bool
	err     error
	done    chan struct{}
}

func (p *pending) settle(receipt store.Receipt, err error) {
	if err != nil && p.doubtfulSeq != 0 {
		// Only the text of the cause is kept: its code could pass for a definite failure.
		err = fmt.Errorf("%w; retry with the same idempotency key (%s)", store.ErrOutcomeUnknown, err.Error())
	}
	p.receipt, p.err, p.settled = receipt, err, true
	close(p.done)
}

// NewQueue returns a queue that works until life ends, and gives up on a write after the timeout.
// It tells decided of the decisions that this process has committed.
func NewQueue(life context.Context, st *store.Store, source *corpus.Source, timeout time.Duration, decided func([]memory.Decision)) *Queue {
	return &Queue{life: life, store: st, source: source, timeout: timeout, decided: decided}
}

// submit queues a caller's write and returns the receipt that the store holds for its key.
func (q *Queue) submit(caller string, receipt store.Receipt, checkedAt store.Head, plan planFunc) (store.Receipt, error) {
	p := &pending{caller: caller, receipt: receipt, checkedAt: checkedAt, plan: plan, done: make(chan struct{})}
	q.mu.Lock()
	q.queue = append(q.queue, p)
	if q.running == nil {
		q.running = make(chan struct{})
		go q.loop()
	}
	q.mu.Unlock()
	<-p.done
	return p.receipt, p.err
}

// Drain waits until no write is queued.
func (q *Queue) Drain() {
	q.mu.Lock()
	running := q.running
	q.mu.Unlock()
	if running != nil {
		<-running
	}
}

func (q *Queue) loop() {
	var pace pacer
	for writes := q.gather(nil); len(writes) > 0; writes = q.gather(writes) {
		began := time.Now()
		err := q.round(writes)
		for _, p := range writes {
			if p.deadline.IsZero() {
				p.deadline = time.Now().Add(q.timeout - min(time.Since(began), q.timeout/2))
			}
			if err != nil && !p.settled && (errors.Is(err, store.ErrRefused) || q.life.Err() != nil || time.Now().After(p.deadline)) {
				p.settle(store.Receipt{}, err)
			}
		}
		time.Sleep(pace.pause(err, time.Since(began)))
	}
}

// gather returns the unsettled writes, followed by the new ones. With none, the loop is over.
func (q *Queue) gather(writes []*pending) []*pending {
	q.mu.Lock()
	defer q.mu.Unlock()
	writes = append(slices.DeleteFunc(writes, func(p *pending) bool { return p.settled }), q.queue...)
	if q.queue = nil; len(writes) == 0 {
		close(q.running)
		q.running = nil
	}
	return q.turns.arrange(writes)
}

// otherQueued reports whether someone else than caller has queued a write since the round began.
func (q *Queue) otherQueued(caller string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.queue, func(p *pending) bool { return p.caller != caller })
}

// refresh returns the snapshot with the writes' receipts. It spares the request where each write has come
// back from its judge, and nothing is known to have changed since it was planned. A lost race ends that.
func (q *Queue) refresh(writes []*pending) (corpus.Refreshed, error) {
	cached, keys := q.source.Cached(), make([]string, len(writes))
	current := cached != nil
	for i, p := range writes {
		current = current && p.checkedAt == cached.Head()
		keys[i], p.checkedAt = p.receipt.Key, store.Head{}
	}
	if current {
		return corpus.Refreshed{Snapshot: cached}, nil
	}
	// A load that takes longer goes on, and the next round waits for it again.
	ctx, cancel := context.WithTimeout(q.life, q.timeout)
	defer cancel()
	return q.source.Refresh(ctx, keys)
}

func (q *Queue) round(writes []*pending) error {
	refreshed, err := q.refresh(writes)
	if err != nil {
		return err
	}
	var unlanded []*pending
	for _, p := range writes {
		if refreshed.Snapshot.Head().Seq >= p.doubtfulSeq {
			p.doubtfulSeq = 0
		}
		if receipt, landed := refreshed.Receipts[p.receipt.Key]; landed {
			p.settle(receipt, nil)
		} else {
			unlanded = append(unlanded, p)
		}
	}
	g := newGroup(refreshed.Snapshot)
	q.turns.fill(g, unlanded, q.otherQueued)
	return q.land(g)
}

// land settles a refused commit's own writes, and no other: one that waits behind them may be what holds the store.
func (q *Queue) land(g *group) error {
	if len(g.planned) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(q.life, q.timeout)
	defer cancel()
	sent := time.Now()
	err := q.store.Commit(ctx, g.commit)
	if err == nil {
		q.source.Committed(g.snapshot, g.commit.Head(), sent)
	}
	for _, member := range g.planned {
		switch {
		case err == nil:
			member.write.settle(member.receipt, nil)
		case errors.Is(err, store.ErrRefused):
			member.write.settle(store.Receipt{}, err)
		case errors.Is(err, store.ErrOutcomeUnknown):
			member.write.doubtfulSeq = g.commit.Head().Seq
		}
	}
	if errors.Is(err, store.ErrRefused) {
		return nil
	}
	return err
}
