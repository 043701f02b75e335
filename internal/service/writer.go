package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/store"
)

// A writer is the plan-and-commit loop of one store. Each round is two statements:
//
//  1. Refresh the snapshot, with the receipts of all waiting writes. A write that
//     has one is settled by it, never by what happened to its group.
//  2. Plan the others, each on top of those before it, and commit them together.
//     Callers take turns, and what the round has no room or time for waits for the next.
//
// A write whose commit got no answer may land later. It goes on being sent under the
// same key, which is safe since only one commit can take a seq. It is not reported
// as failed until a refresh shows the head at that seq without its receipt.
type writer struct {
	life     context.Context
	store    *store.Store
	source   *corpus.Source
	patience time.Duration
	keys     sync.Map // of the writes running in this process
	turns    turns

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
	// lacking, unless zero, is a head that was read for this write, and had no receipt of it.
	lacking store.Head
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

func newWriter(life context.Context, st *store.Store, source *corpus.Source, patience time.Duration) *writer {
	return &writer{life: life, store: st, source: source, patience: patience}
}

// submit queues a caller's write and returns the receipt that the store holds for its key.
func (w *writer) submit(caller string, receipt store.Receipt, lacking store.Head, plan planFunc) (store.Receipt, error) {
	p := &pending{caller: caller, receipt: receipt, lacking: lacking, plan: plan, done: make(chan struct{})}
	w.mu.Lock()
	w.queue = append(w.queue, p)
	if w.running == nil {
		w.running = make(chan struct{})
		go w.loop()
	}
	w.mu.Unlock()
	<-p.done
	return p.receipt, p.err
}

// drain waits until no write is queued.
func (w *writer) drain() {
	w.mu.Lock()
	running := w.running
	w.mu.Unlock()
	if running != nil {
		<-running
	}
}

func (w *writer) loop() {
	var pace pacer
	for writes := w.gather(nil); len(writes) > 0; writes = w.gather(writes) {
		began := time.Now()
		err := w.round(writes)
		for _, p := range writes {
			if p.deadline.IsZero() {
				p.deadline = time.Now().Add(w.patience - min(time.Since(began), w.patience/2))
			}
			if err != nil && !p.settled && (errors.Is(err, store.ErrRefused) || w.life.Err() != nil || time.Now().After(p.deadline)) {
				p.settle(store.Receipt{}, err)
			}
		}
		time.Sleep(pace.pause(err, time.Since(began)))
	}
}

// gather returns the unsettled writes, followed by the new ones. With none, the loop is over.
func (w *writer) gather(writes []*pending) []*pending {
	w.mu.Lock()
	defer w.mu.Unlock()
	writes = append(slices.DeleteFunc(writes, func(p *pending) bool { return p.settled }), w.queue...)
	if w.queue = nil; len(writes) == 0 {
		close(w.running)
		w.running = nil
	}
	return w.turns.arrange(writes)
}

// otherQueued reports whether someone else than caller has queued a write since the round began.
func (w *writer) otherQueued(caller string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.queue, func(p *pending) bool { return p.caller != caller })
}

// refresh returns the snapshot with the writes' receipts. It spares the request where each write has come
// back from its judge, and nothing is known to have changed since it was planned. A lost race ends that.
func (w *writer) refresh(writes []*pending) (corpus.Refreshed, error) {
	cached, keys := w.source.Cached(), make([]string, len(writes))
	current := cached != nil
	for i, p := range writes {
		current = current && p.lacking == cached.Head()
		keys[i], p.lacking = p.receipt.Key, store.Head{}
	}
	if current {
		return corpus.Refreshed{Snapshot: cached}, nil
	}
	// A load that takes longer goes on, and the next round waits for it again.
	ctx, cancel := context.WithTimeout(w.life, w.patience)
	defer cancel()
	return w.source.Refresh(ctx, keys)
}

func (w *writer) round(writes []*pending) error {
	refreshed, err := w.refresh(writes)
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
	w.turns.fill(g, unlanded, w.otherQueued)
	return w.land(g)
}

// land settles a refused commit's own writes, and no other: one that waits behind them may be what holds the store.
func (w *writer) land(g *group) error {
	if len(g.planned) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(w.life, w.patience)
	defer cancel()
	sent := time.Now()
	err := w.store.Commit(ctx, g.commit)
	if err == nil {
		w.source.Committed(g.snapshot, g.commit.Head(), sent)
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
