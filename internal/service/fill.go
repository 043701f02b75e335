package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

// FillVectors embeds the memories that have no vector, until none is left or ctx
// ends, and returns how many it did. Without a model that fits the store it does nothing.
func (s *Service) FillVectors(ctx context.Context, caller memory.Caller, storeName string) (int, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return 0, err
	}
	snapshot := st.source.Cached()
	if snapshot == nil {
		if snapshot, err = s.snapshot(ctx, st); err != nil {
			return 0, err
		}
	}
	return s.fillVectors(ctx, st, snapshot)
}

func (s *Service) fillVectors(ctx context.Context, st *openStore, snapshot *corpus.Snapshot) (filled int, err error) {
	if s.embedder == nil || st.store.ReadOnly() {
		return 0, nil
	}
	for snapshot != nil && s.checkModel(snapshot, nil) == nil {
		var batch textBatch
		for m := range snapshot.Unscored() {
			if !batch.add(m) {
				break
			}
		}
		if len(batch.memories) == 0 {
			break
		}
		count, err := s.storeVectors(ctx, st, batch.memories, s.checkModel)
		if errors.Is(err, model.ErrUnavailable) {
			break
		}
		if filled += count; err != nil {
			return filled, err
		}
		snapshot = st.source.Cached()
	}
	return filled, nil
}

// A textBatch is memories to embed together.
type textBatch struct {
	memories []*memory.Memory
	bytes    int
}

// add takes the memory unless the batch is full.
func (b *textBatch) add(m *memory.Memory) bool {
	const maxMemories, maxBytes = 256, 64 << 10
	if len(b.memories) == maxMemories || len(b.memories) > 0 && b.bytes+len(m.Content) > maxBytes {
		return false
	}
	b.memories, b.bytes = append(b.memories, m), b.bytes+len(m.Content)
	return true
}

// embedBatch waits out an endpoint's rate limit, as no request is waiting for it.
func embedBatch(ctx context.Context, embedder Embedder, batch []*memory.Memory) ([]memory.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, bulkEmbedTime)
	defer cancel()
	texts := make([]string, len(batch))
	for i, m := range batch {
		texts[i] = m.Content
	}
	embeddings, err := embedder.EmbedDocuments(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("embed with %s: %w", embedder.Name(), err)
	}
	vectors := make([]memory.Vector, len(batch))
	for i, m := range batch {
		vectors[i] = memory.Vector{ID: m.ID, Model: embedder.Name(), Embedding: thinned(embeddings[i], memory.MaxVectorValues)}
	}
	return vectors, nil
}

// storeVectors embeds the batch and commits the vectors for as long as fits accepts them. It returns how many it wrote.
func (s *Service) storeVectors(ctx context.Context, st *openStore, batch []*memory.Memory, fits func(*corpus.Snapshot, []int16) error) (stored int, err error) {
	vectors, err := embedBatch(ctx, s.embedder, batch)
	for err == nil && len(vectors) > 0 {
		n := vectorsPerCommit(vectors)
		var count int
		count, err = commitInternal(ctx, st, func(snapshot *corpus.Snapshot) (change store.Change, count int, err error) {
			for i, v := range vectors[:n] {
				// It may have been purged, replaced or filled in since it was read.
				now, filled := snapshot.Get(v.ID), snapshot.Head().Model == v.Model && snapshot.Embedding(v.ID) != nil
				if now != nil && now.Content == batch[i].Content && !filled {
					change.Vectors = append(change.Vectors, v)
				}
			}
			return change, len(change.Vectors), fits(snapshot, vectors[0].Embedding[0])
		})
		vectors, batch, stored = vectors[n:], batch[n:], stored+count
	}
	return stored, err
}

func vectorsPerCommit(vectors []memory.Vector) int {
	values := 0
	for i, v := range vectors {
		if values += len(v.Embedding) * len(v.Embedding[0]); values > memory.MaxVectorValues && i > 0 {
			return i
		}
	}
	return len(vectors)
}
