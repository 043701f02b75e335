package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// catchUpRounds bounds how often a reembed goes after new memories before it switches regardless.
const catchUpRounds = 5

// A ReembedResult says what a reembed did.
type ReembedResult struct {
	From string `json:"from"` // "" if the store had no vectors
	To   string `json:"to"`
	// Embedded counts this run's vectors, and Kept those that were there already, as after an interruption.
	Embedded int `json:"embedded"`
	Kept     int `json:"kept"`
}

// Reembed gives every memory a vector from this process's embedder while the store's
// model goes on serving, and then switches in one commit. Run again, it goes on where
// it stopped. progress may be nil.
func Reembed(ctx context.Context, c host.Call, progress func(done, total int)) (_ ReembedResult, err error) {
	switch {
	case c.Embedder == nil:
		return ReembedResult{}, memory.Invalid("MEMWEIR_EMBEDDER", "is none, so there is no model to change to")
	case c.DB.ReadOnly():
		return ReembedResult{}, api.ErrReadOnly
	}
	r := &reembedding{Call: c, progress: progress}
	if r.began, r.has, r.dimension, err = c.DB.VectorIDs(ctx, c.Embedder.Name()); err != nil {
		return ReembedResult{}, c.Unavailable(ctx, err)
	}
	r.result = ReembedResult{From: r.began.Model, To: c.Embedder.Name(), Kept: len(r.has)}
	err = r.run(ctx)
	return r.result, c.Explain(err)
}

type reembedding struct {
	host.Call
	progress  func(done, total int)
	began     store.Head
	has       map[int64]bool // the memories with a vector of the new model
	dimension int            // of those vectors, or 0
	result    ReembedResult
}

var errBehind = errors.New("there are new memories to embed")

func (r *reembedding) run(ctx context.Context) (err error) {
	for round := 1; round == 1 || errors.Is(err, errBehind); round++ {
		if err = r.embedMissing(ctx); err == nil {
			err = r.switchModel(ctx, round >= catchUpRounds)
		}
	}
	if err != nil {
		return err
	}
	if err := r.finish(ctx); err != nil {
		return fmt.Errorf("the store now uses %s; run reembed again to finish: %w", r.result.To, err)
	}
	return nil
}

// finish embeds what was written during the switch, and drops the old vectors.
func (r *reembedding) finish(ctx context.Context) error {
	if err := r.embedMissing(ctx); err != nil {
		return err
	}
	serving := r.began
	serving.Model = r.result.To
	return r.DB.DropOtherVectors(ctx, serving)
}

func (r *reembedding) missing(snapshot *corpus.Snapshot) (missing []*memory.Memory) {
	serving := snapshot.Head().Model == r.result.To
	for m := range snapshot.All() {
		if m.Passage() != "" && !r.has[m.ID] && (!serving || snapshot.Embedding(m.ID) == nil) {
			missing = append(missing, m)
		}
	}
	return missing
}

func (r *reembedding) embedMissing(ctx context.Context) error {
	refreshed, err := r.Refresh(ctx)
	if err != nil {
		return err
	}
	missing := r.missing(refreshed.Snapshot)
	total := len(r.has) + len(missing)
	for len(missing) > 0 {
		var batch host.Batch
		for len(missing) > 0 && batch.Add(missing[0]) {
			missing = missing[1:]
		}
		count, err := r.StoreVectors(ctx, batch.Memories, r.check)
		if err != nil {
			return err
		}
		r.result.Embedded += count
		for _, m := range batch.Memories {
			r.has[m.ID] = true
		}
		if r.progress != nil {
			r.progress(len(r.has), total)
		}
	}
	return nil
}

// check refuses to go on in another generation, after a switch that dropped its vectors, or with vectors unlike those under the same name. sample may be nil.
func (r *reembedding) check(snapshot *corpus.Snapshot, sample []int16) error {
	if snapshot.Head().Generation != r.began.Generation {
		return fmt.Errorf("%w: the store was replaced meanwhile; run reembed again", api.ErrConflict)
	}
	if model := snapshot.Head().Model; model != r.began.Model && model != r.result.To {
		return fmt.Errorf("%w: the store changed to %s meanwhile; run reembed again", api.ErrConflict, model)
	}
	if r.dimension == 0 {
		r.dimension = len(sample)
	}
	if sample != nil && len(sample) != r.dimension {
		return fmt.Errorf("%w: the store has vectors of %s in %d dimensions, and it now gives %d; serve it under another name",
			api.ErrConflict, r.result.To, r.dimension, len(sample))
	}
	return nil
}

func (r *reembedding) switchModel(ctx context.Context, evenIfBehind bool) error {
	if now := r.Source.Cached(); now != nil && now.Head().Model == r.result.To {
		return nil
	}
	_, err := commit.Internal(ctx, r.Queue, func(snapshot *corpus.Snapshot) (store.Change, bool, error) {
		if err := r.check(snapshot, nil); err != nil || evenIfBehind || len(r.missing(snapshot)) == 0 {
			return store.Change{Model: r.result.To}, true, err
		}
		return store.Change{}, false, errBehind
	})
	return err
}
