package admin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var errReplacedMeanwhile = fmt.Errorf("%w: the store was replaced just now; look at it again before you purge", api.ErrConflict)

// purge destroys a memory's text, labels and vectors, and all that may quote them,
// in every generation. It leaves a stub. If it fails half way, running it again finishes it.
// A document's root takes all the fragments and texts of its versions with it.
func purge(ctx context.Context, c host.Call, r api.MemoryRequest) (api.Purged, error) {
	id := r.ID
	w, end, err := c.BeginWrite("", "purge", id)
	if err != nil {
		return api.Purged{}, err
	}
	defer end()
	defer record(ctx, c, w, "purge", "memory %d", id)
	before, err := c.Refresh(ctx)
	if err != nil {
		return api.Purged{}, err
	}
	m, err := c.Find(before.Snapshot.WithActivity(time.Time{}), id)
	if err != nil {
		return api.Purged{}, err
	}
	head, now := before.Snapshot.Head(), memory.Timestamp(time.Now())
	fragments, err := purgeFragments(ctx, c, before.Snapshot, m, now)
	if err != nil {
		return api.Purged{}, err
	}
	// The other generations come first, as they are searched by a text that is about to go.
	if err := c.DB.PurgeElsewhere(ctx, now, c.Caller.Name(), m.Content); err != nil {
		return api.Purged{}, err
	}
	result, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, api.Purged, error) {
		if snapshot.Head().Since != head.Since {
			return store.Change{}, api.Purged{}, errReplacedMeanwhile
		}
		if len(snapshot.Fragments(m)) > 0 && m.IsRoot() {
			return store.Change{}, api.Purged{}, errStoredMeanwhile
		}
		if snapshot = snapshot.WithActivity(time.Time{}); snapshot.Get(id) == nil { // It was overdue, and has been removed.
			return store.Change{}, api.Purged{ID: id, Copies: []int64{}}, nil
		}
		return store.Change{Records: snapshot.About(id).Purge(id, now, c.Caller.Name())}, api.Purged{ID: id, Copies: copiesOf(snapshot, m), Fragments: fragments}, nil
	})
	if err != nil {
		return result, api.WithKey(err, "") // a purge takes no key, and is safe to repeat
	}
	if err := errors.Join(c.Source.RemoveFiles(head), c.DB.PurgeTraces(ctx, head.Generation, id)); err != nil {
		return result, fmt.Errorf("memory %d is purged, but traces of it are left; purge it again: %w", id, err)
	}
	return result, nil
}

// stubs returns the part of a purge that a snapshot holds.
func stubs(snapshot *corpus.Snapshot, purge memory.Purge) memory.Records {
	var about memory.Records
	snapshot = snapshot.WithActivity(time.Time{})
	for _, id := range purge.IDs {
		if snapshot.Get(id) != nil { // an overdue observation may have been removed
			about.Add(snapshot.About(id))
		}
	}
	return purge.Of(about.Latest())
}

func copiesOf(snapshot *corpus.Snapshot, m *memory.Memory) []int64 {
	copies := []int64{}
	for other := range snapshot.All() {
		if other.Content == m.Content && other.Content != "" && other.ID != m.ID && !other.IsRoot() {
			copies = append(copies, other.ID)
		}
	}
	return copies
}
