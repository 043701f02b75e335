package host

import (
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A Batch is memories to embed together.
type Batch struct {
	Memories []*memory.Memory
	bytes    int
}

// Add takes the memory unless the batch is full.
func (b *Batch) Add(m *memory.Memory) bool {
	const maxMemories, maxBytes = 256, 64 << 10
	if len(b.Memories) == maxMemories || len(b.Memories) > 0 && b.bytes+len(m.Content) > maxBytes {
		return false
	}
	b.Memories, b.bytes = append(b.Memories, m), b.bytes+len(m.Content)
	return true
}

// EmbedBatch waits out an endpoint's rate limit, as no request is waiting for it.
func (c Call) EmbedBatch(ctx context.Context, batch []*memory.Memory) ([]memory.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, bulkEmbedTime)
	defer cancel()
	texts := make([]string, len(batch))
	for i, m := range batch {
		texts[i] = m.Passage()
	}
	embeddings, err := c.Embedder.EmbedDocuments(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("embed with %s: %w", c.Embedder.Name(), err)
	}
	vectors := make([]memory.Vector, len(batch))
	for i, m := range batch {
		vectors[i] = memory.Vector{ID: m.ID, Model: c.Embedder.Name(), Embedding: thinned(embeddings[i], memory.MaxVectorValues)}
	}
	return vectors, nil
}

// StoreVectors embeds the batch and commits the vectors for as long as fits accepts them. It returns how many it wrote.
func (c Call) StoreVectors(ctx context.Context, batch []*memory.Memory, fits func(*corpus.Snapshot, []int16) error) (stored int, err error) {
	vectors, err := c.EmbedBatch(ctx, batch)
	for err == nil && len(vectors) > 0 {
		n := vectorsPerCommit(vectors)
		var count int
		count, err = commit.Internal(ctx, c.Queue, func(snapshot *corpus.Snapshot) (change store.Change, count int, err error) {
			for i, v := range vectors[:n] {
				// It may have been purged, replaced or filled in since it was read.
				now, filled := snapshot.Get(v.ID), snapshot.Head().Model == v.Model && snapshot.Embedding(v.ID) != nil
				if now != nil && now.Passage() == batch[i].Passage() && !filled {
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

// thinned drops windows evenly until the embedding has at most that many values. The first and last stay.
func thinned(embedding memory.Embedding, values int) memory.Embedding {
	keep := max(2, values/len(embedding[0]))
	if len(embedding) <= keep {
		return embedding
	}
	kept := make(memory.Embedding, keep)
	for i := range kept {
		kept[i] = embedding[i*(len(embedding)-1)/(keep-1)]
	}
	return kept
}
