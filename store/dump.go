package store

import (
	"context"

	"github.com/memweir/memweir/internal/memory"
)

// Dump returns all that the store holds as of one commit, each thing once and in
// a fixed order. Memories carry their retirements. Vectors are of the store's model.
func (s *Store) Dump(ctx context.Context, withVectors bool) (Head, memory.Records, error) {
	var all collector
	loaded, err := s.Load(ctx, LoadRequest{Everything: true, NoVectors: !withVectors}, &all)
	if err != nil {
		return Head{}, memory.Records{}, err
	}
	r := all.records.Latest()
	r.DropObsolete()
	r.DropOverdue(loaded.Now)
	return loaded.Head, r, nil
}

type collector struct{ records memory.Records }

func (c *collector) Restart()                   { c.records = memory.Records{} }
func (c *collector) Add(records memory.Records) { c.records.Add(records) }

// VectorIDs returns the memories that have a vector of that model, and its dimension, as of the returned head.
func (s *Store) VectorIDs(ctx context.Context, model string) (_ Head, ids map[int64]bool, dimension int, _ error) {
	sink := vectorIDs{ids: map[int64]bool{}}
	loaded, err := s.Load(ctx, LoadRequest{Model: model}, &sink)
	return loaded.Head, sink.ids, sink.dimension, err
}

type vectorIDs struct {
	ids       map[int64]bool
	dimension int
}

func (v *vectorIDs) Restart() { *v = vectorIDs{ids: map[int64]bool{}} }

func (v *vectorIDs) Add(records memory.Records) {
	for _, vector := range records.Vectors {
		if len(vector.Embedding) > 0 {
			v.ids[vector.ID], v.dimension = true, len(vector.Embedding[0])
		}
	}
}
