package admin

import (
	"cmp"
	"context"
	"errors"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

// A stager passes an import's records to the store, and embeds the memories that bring no usable vector.
type stager struct {
	*importJob
	staging *store.Import
	// model and dimension are those of the vectors that the store is to get. A dimension of 0 is not yet fixed.
	model     string
	dimension int

	waiting          host.Batch
	total, done      int
	withVector, text int
}

func (j *importJob) stage(ctx context.Context, snapshot *corpus.Snapshot, staging *store.Import, report *api.ImportReport) (err error) {
	s := &stager{importJob: j, staging: staging, total: j.plan.Selected()}
	s.chooseModel(snapshot)
	report.ImportCounts, err = j.plan.Emit(ctx, func(records memory.Records) error { return s.add(ctx, records) })
	if err == nil {
		err = s.embedWaiting(ctx)
	}
	if err == nil && j.strategy == store.Replace && !j.file.Header().Native {
		err = s.carryModules(ctx, snapshot)
	}
	if err == nil {
		err = staging.Flush(ctx)
	}
	report.Unscored = s.text - s.withVector
	return err
}

// carryModules keeps the store's policy through a replace by a file that cannot hold any.
func (s *stager) carryModules(ctx context.Context, snapshot *corpus.Snapshot) error {
	for _, module := range snapshot.Modules("") {
		records := memory.Records{Modules: []memory.Module{module}}
		for _, d := range module.Versions {
			code, err := s.DB.Code(ctx, snapshot.Head(), d)
			if err != nil {
				return err
			}
			records.Chunks = append(records.Chunks, memory.ChunksOf(d.SHA256, code)...)
		}
		if err := s.staging.Stage(ctx, records); err != nil {
			return err
		}
	}
	return nil
}

// chooseModel keeps the store's model, except that a replace which brings vectors brings their model too.
func (s *stager) chooseModel(snapshot *corpus.Snapshot) {
	s.model, s.dimension = snapshot.Head().Model, snapshot.Dimension()
	if s.extras.VectorModel != "" && (s.model == "" || s.strategy == store.Replace) {
		s.model, s.dimension = s.extras.VectorModel, s.extras.VectorDimension
	}
	if s.Embedder != nil {
		s.model = cmp.Or(s.model, s.Embedder.Name())
	}
}

func (s *stager) add(ctx context.Context, records memory.Records) error {
	if s.extras.VectorModel != s.model || s.extras.VectorDimension != s.dimension {
		records.Vectors = nil
	}
	for _, m := range records.Memories {
		if m.Passage() == "" {
			records.Vectors = nil
		} else if s.text++; len(records.Vectors) == 0 && s.canEmbed() {
			if err := s.wait(ctx, m); err != nil {
				return err
			}
			continue
		}
		s.withVector += len(records.Vectors)
		s.advance(1)
	}
	return s.staging.Stage(ctx, records)
}

func (s *stager) canEmbed() bool {
	return s.Embedder != nil && s.Embedder.Name() == s.model
}

func (s *stager) wait(ctx context.Context, m *memory.Memory) error {
	if s.waiting.Add(m) {
		return nil
	}
	err := s.embedWaiting(ctx)
	s.waiting.Add(m)
	return err
}

// embedWaiting leaves the memories unscored only if there is no model. An embedder that fails ends the import.
func (s *stager) embedWaiting(ctx context.Context) error {
	batch := s.waiting.Memories
	if s.waiting = (host.Batch{}); len(batch) == 0 {
		return nil
	}
	defer s.advance(len(batch))
	vectors, err := s.EmbedBatch(ctx, batch)
	if errors.Is(err, model.ErrUnavailable) {
		return nil
	}
	if err != nil {
		return err
	}
	if s.dimension = cmp.Or(s.dimension, len(vectors[0].Embedding[0])); len(vectors[0].Embedding[0]) != s.dimension {
		return nil
	}
	s.withVector += len(vectors)
	return s.staging.Stage(ctx, memory.Records{Vectors: vectors})
}

func (s *stager) advance(count int) {
	if s.done += count; s.request.Progress != nil {
		s.request.Progress(s.done, s.total)
	}
}
