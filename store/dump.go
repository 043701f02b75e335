package store

import (
	"cmp"
	"context"
	"slices"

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
	r := consolidated(all.records)
	r.Vectors = slices.DeleteFunc(r.Vectors, func(v memory.Vector) bool { return len(v.Embedding) == 0 })
	r.Chunks = slices.DeleteFunc(r.Chunks, func(c memory.Chunk) bool {
		return !slices.ContainsFunc(r.Modules, func(m memory.Module) bool {
			return slices.ContainsFunc(m.Versions, func(d memory.Deployment) bool { return d.SHA256 == c.SHA256 })
		})
	})
	return loaded.Head, r, nil
}

// consolidated returns the last version of each thing, in order, and gives the memories their retirements.
func consolidated(r memory.Records) memory.Records {
	r.Memories = latest(r.Memories, func(a, b *memory.Memory) int { return cmp.Compare(a.ID, b.ID) })
	r.States = latest(r.States, func(a, b memory.StateChange) int { return cmp.Compare(a.ID, b.ID) })
	r.Vectors = latest(r.Vectors, func(a, b memory.Vector) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Model, b.Model)) })
	r.Edits = latest(r.Edits, func(a, b memory.Edit) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Revision, b.Revision))
	})
	r.Links = latest(r.Links, func(a, b memory.Link) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type))
	})
	r.Filings = latest(r.Filings, func(a, b memory.Filing) int { return cmp.Compare(a.ID, b.ID) })
	r.Modules = latest(r.Modules, func(a, b memory.Module) int { return cmp.Compare(a.Name, b.Name) })
	r.Chunks = latest(r.Chunks, func(a, b memory.Chunk) int {
		return cmp.Or(cmp.Compare(a.SHA256, b.SHA256), cmp.Compare(a.Index, b.Index))
	})
	r.Decisions = latest(r.Decisions, compareDecisions)
	for _, state := range r.States {
		if i, found := slices.BinarySearchFunc(r.Memories, state.ID, func(m *memory.Memory, id int64) int { return cmp.Compare(m.ID, id) }); found {
			r.Memories[i].Retirements = state.Retirements
		}
	}
	return r
}

type collector struct{ records memory.Records }

func (c *collector) Restart()                   { c.records = memory.Records{} }
func (c *collector) Add(records memory.Records) { c.records.Add(records) }

// latest sorts the versions, and keeps the last of each thing.
func latest[T any](versions []T, compare func(a, b T) int) []T {
	slices.Reverse(versions)
	slices.SortStableFunc(versions, compare)
	return slices.CompactFunc(versions, func(a, b T) bool { return compare(a, b) == 0 })
}

func compareDecisions(a, b memory.Decision) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.New, b.New), cmp.Compare(a.Old, b.Old))
}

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
