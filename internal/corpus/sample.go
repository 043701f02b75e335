package corpus

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Sample makes the source's snapshots hold only the head, the modules, and enough memories and vectors for LastID and Dimension.
// That suits a process that only adds to the store, which then need not fit in RAM. It must precede any other call.
func (s *Source) Sample() { s.sampled = true }

// Sampled reports whether Sample was called.
func (s *Source) Sampled() bool { return s.sampled }

// A sampler is the store.Sink of a sampled source.
type sampler struct{ *builder }

// Add implements store.Sink.
func (s sampler) Add(page memory.Records) {
	kept := memory.Records{Modules: page.Modules}
	if len(page.Memories) > 0 {
		kept.Memories = append(kept.Memories, slices.MaxFunc(page.Memories, func(a, b *memory.Memory) int { return cmp.Compare(a.ID, b.ID) }))
	}
	if i := slices.IndexFunc(page.Vectors, func(v memory.Vector) bool { return len(v.Embedding) > 0 }); i >= 0 {
		kept.Vectors = page.Vectors[i : i+1]
	}
	s.builder.Add(kept)
}
