package commit

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/store"
)

// A group is the writes that share one commit.
type group struct {
	commit   *store.Commit
	snapshot *corpus.Snapshot // the base, with the planned writes; nil after a change that goes alone
	planned  []member
	full     bool
}

var errGoesAlone = errors.New("the write needs a commit of its own")

type member struct {
	write   *pending
	receipt store.Receipt
}

func newGroup(base *corpus.Snapshot) *group {
	return &group{commit: store.NewCommit(base.Head()), snapshot: base}
}

// add plans a write on top of a group that is not full. A write is refused only for what has
// really landed, so one that fails behind others waits for the next round.
func (g *group) add(p *pending) {
	err := g.plan(p)
	switch {
	case err != nil && len(g.planned) == 0:
		p.settle(store.Receipt{}, err)
	case errors.Is(err, store.ErrTooLarge), errors.Is(err, errGoesAlone):
		g.full = true
	}
}

// holds reports whether p is the write that was last added with success.
func (g *group) holds(p *pending) bool {
	return len(g.planned) > 0 && g.planned[len(g.planned)-1].write == p
}

func (g *group) plan(p *pending) (err error) {
	defer func() {
		// The loop's goroutine has no caller to recover for it.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("planning a write: %v\n%s", cause, debug.Stack())
		}
	}()
	change, response, err := p.plan(g.snapshot)
	if err != nil {
		return err
	}
	receipt := p.receipt
	receipt.Response = response
	var next *corpus.Snapshot
	if !change.Alone() {
		next = g.snapshot.With(change.Records)
	} else if len(g.planned) > 0 {
		return errGoesAlone
	}
	if err := g.commit.Add(change, receipt); err != nil {
		return err
	}
	g.full = change.Alone()
	g.snapshot, g.planned = next, append(g.planned, member{write: p, receipt: receipt})
	return nil
}
