package service

import (
	"context"
	"errors"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

const (
	// A batch keeps well inside one commit, even with long texts or large vectors.
	fillBatchMemories = 64
	fillBatchBytes    = 32 << 10

	upkeepInterval = time.Second
	upkeepBackoff  = 30 * time.Second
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
		batch := unscoredBatch(snapshot)
		if len(batch) == 0 {
			break
		}
		count, err := s.fillBatch(ctx, st, batch)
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

func unscoredBatch(snapshot *corpus.Snapshot) (batch []*memory.Memory) {
	bytes := 0
	for m := range snapshot.Unscored() {
		if bytes += len(m.Content); len(batch) == fillBatchMemories || len(batch) > 0 && bytes > fillBatchBytes {
			break
		}
		batch = append(batch, m)
	}
	return batch
}

func (s *Service) fillBatch(ctx context.Context, st *openStore, batch []*memory.Memory) (int, error) {
	texts := make([]string, len(batch))
	for i, m := range batch {
		texts[i] = m.Content
	}
	embeddings, err := s.embedder.EmbedDocuments(ctx, texts)
	if err != nil {
		return 0, err
	}
	w, err := newWrite(st, store.Receipt{})
	if err != nil {
		return 0, err
	}
	defer w.end()
	return commit(ctx, w, func(snapshot *corpus.Snapshot) (records memory.Records, count int, err error) {
		for i, m := range batch {
			// It may have been purged, replaced or filled in since it was read.
			if now := snapshot.Get(m.ID); now != nil && now.Content == m.Content && snapshot.Embedding(m.ID) == nil {
				records.Vectors = append(records.Vectors, memory.Vector{ID: m.ID, Model: s.embedder.Name(), Embedding: embeddings[i]})
			}
		}
		return records, len(records.Vectors), s.checkModel(snapshot, embeddings[0][0])
	})
}

// Maintain does a server's upkeep until ctx ends: it loads each store once, and fills
// in missing vectors. An idle store costs no request, as it looks only at snapshots in RAM.
func (s *Service) Maintain(ctx context.Context) {
	for _, st := range s.storesByName() {
		_, _ = st.source.Snapshot(ctx) // health reports a store that cannot be read
	}
	retryAt := map[*openStore]time.Time{}
	for {
		for _, st := range s.storesByName() {
			if time.Now().After(retryAt[st]) && !s.upkeep(ctx, st) {
				retryAt[st] = time.Now().Add(upkeepBackoff)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(upkeepInterval):
		}
	}
}

func (s *Service) upkeep(ctx context.Context, st *openStore) (ok bool) {
	filled, err := s.fillVectors(ctx, st, st.source.Cached())
	if filled > 0 {
		s.log.Info("filled in vectors", "store", st.name, "memories", filled)
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn("could not fill in vectors", "store", st.name, "error", err)
	}
	return err == nil
}
