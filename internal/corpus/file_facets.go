package corpus

import (
	"maps"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/memory"
)

// facetUnscored is that of the memories that wait for a vector.
const facetUnscored memory.Facet = "unscored"

func (f *file) facet(i int) memory.Facet { return memory.Facet(f.facets.at(i)) }

// between returns the places of the facets from one to another, as a half-open range.
func (f *file) between(first, last memory.Facet) (from, to int) {
	from = sort.Search(f.facets.len(), func(i int) bool { return string(f.facets.at(i)) >= string(first) })
	to = sort.Search(f.facets.len(), func(i int) bool { return string(f.facets.at(i)) > string(last) })
	return from, max(from, to)
}

// bitmap returns the slots that have a facet. It reads them in place.
func (f *file) bitmap(i int) *roaring.Bitmap {
	slots := roaring.New()
	_, _ = slots.FromBuffer(f.bitmaps.at(i)) // the file's checksums hold
	return slots
}

func (f *file) union(from, to int) *roaring.Bitmap {
	var parts []*roaring.Bitmap
	for i := from; i < to; i++ {
		parts = append(parts, f.bitmap(i))
	}
	return unionOf(parts)
}

func (f *file) having(anyOf []memory.Facet) *roaring.Bitmap {
	var parts []*roaring.Bitmap
	for _, facet := range anyOf {
		if from, to := f.between(facet, facet); from < to {
			parts = append(parts, f.bitmap(from))
		}
	}
	return unionOf(parts)
}

func unionOf(parts []*roaring.Bitmap) *roaring.Bitmap {
	if len(parts) == 1 {
		return parts[0]
	}
	return roaring.FastOr(parts...)
}

// fileIndexes collects the indexes of a file from its memories, by ascending slot.
type fileIndexes struct {
	slots   map[memory.Facet]*roaring.Bitmap
	recency []memory.Recency
}

func newFileIndexes() *fileIndexes { return &fileIndexes{slots: map[memory.Facet]*roaring.Bitmap{}} }

func (x *fileIndexes) add(m *memory.Memory, unscored bool) {
	facets := m.Facets()
	if unscored {
		facets = append(facets, facetUnscored)
	}
	for _, facet := range facets {
		slots := x.slots[facet]
		if slots == nil {
			slots = roaring.New()
			x.slots[facet] = slots
		}
		slots.AddInt(len(x.recency))
	}
	x.recency = append(x.recency, m.Recency())
}

func (x *fileIndexes) put(w *flat.Writer) error {
	byRecency := make([]uint32, len(x.recency))
	for i := range byRecency {
		byRecency[i] = uint32(len(byRecency) - 1 - i) // nearly in order
	}
	slices.SortFunc(byRecency, func(a, b uint32) int { return x.recency[b].Compare(x.recency[a]) })
	flat.Put(w, byRecency)
	facets, names := slices.Sorted(maps.Keys(x.slots)), startBlobs(w)
	for _, facet := range facets {
		names.add([]byte(facet))
	}
	names.end()
	bitmaps := startBlobs(w)
	for _, facet := range facets {
		x.slots[facet].RunOptimize()
		data, err := x.slots[facet].ToBytes()
		if err != nil {
			return err
		}
		bitmaps.add(data)
	}
	bitmaps.end()
	return nil
}
