package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A PurgeResult says what is left of a purged text.
type PurgeResult struct {
	ID int64 `json:"id"`
	// Copies are other memories with the same text. They were not touched.
	Copies []int64 `json:"copies"`
}

// Purge destroys a memory's text, labels and vectors, and all that may quote them,
// in every generation. It leaves a stub. If it fails half way, running it again finishes it.
func (s *Service) Purge(ctx context.Context, caller memory.Caller, storeName string, id int64) (PurgeResult, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return PurgeResult{}, err
	}
	w, err := s.beginWrite(st, caller, "", "purge", id)
	if err != nil {
		return PurgeResult{}, err
	}
	defer w.end()
	before, err := st.source.Refresh(ctx, nil)
	if err != nil {
		return PurgeResult{}, unavailable(ctx, st, err)
	}
	m, err := find(before.Snapshot, caller, id)
	if err != nil {
		return PurgeResult{}, err
	}
	// The other generations come first, as they are searched by a text that is about to go.
	head, now := before.Snapshot.Head(), memory.Timestamp(time.Now())
	if err := st.store.PurgeElsewhere(ctx, m.Content, now, caller.Name()); err != nil {
		return PurgeResult{}, writeFailure(st, err)
	}
	result, err := commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, PurgeResult, error) {
		if snapshot.Head().Since != head.Since {
			return store.Change{}, PurgeResult{}, fmt.Errorf("%w: the store was replaced just now; look at it again before you purge", ErrConflict)
		}
		return store.Change{Records: snapshot.About(id).Purge(id, now, caller.Name())}, PurgeResult{ID: id, Copies: copiesOf(snapshot, m)}, nil
	})
	if err != nil {
		return result, WithKey(err, "") // a purge takes no key, and is safe to repeat
	}
	if err := st.store.PurgeTraces(ctx, head.Generation, id); err != nil {
		return result, fmt.Errorf("memory %d is purged, but traces of it are left; purge it again: %w", id, err)
	}
	return result, nil
}

func copiesOf(snapshot *corpus.Snapshot, m *memory.Memory) []int64 {
	copies := []int64{}
	for other := range snapshot.All() {
		if other.Content == m.Content && other.Content != "" && other.ID != m.ID {
			copies = append(copies, other.ID)
		}
	}
	return copies
}
