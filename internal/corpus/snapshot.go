// Package corpus keeps stores in RAM as immutable snapshots, and searches them.
package corpus

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/tidwall/btree"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
)

// A Snapshot is a store as of one commit. It never changes, and shares most of
// its memory with the snapshots before and after it. Callers must not modify what it returns.
type Snapshot struct {
	head      store.Head
	memories  *btree.Map[int64, *memory.Memory]
	unscored  *btree.Map[int64, *memory.Memory] // those with text but no vector
	rechecks  *btree.Map[int64, *memory.Memory] // the active ones that are to be judged again
	rows      *btree.Map[int64, rowSpan]
	wordings  *btree.BTreeG[hashedID]
	claims    *btree.BTreeG[hashedID]
	edges     *btree.BTreeG[edge]
	subjects  *btree.BTreeG[hashedID]
	threads   *btree.BTreeG[threadKey]
	expiries  *btree.BTreeG[hashedID] // of the active memories, by time
	lapsed    *btree.Map[int64, *memory.Memory]
	documents documentIndex
	activity  activityIndex
	text      keyword.Index
	mentions  *mentionCache
	vectors   vec.Matrix
	modules   []memory.Module // by name, with the removed ones

	memoryBytes int64
	// activityAt is set in the view that WithActivity returns.
	activityAt *time.Time
}

// A rowSpan is where a memory's windows lie in the matrix.
type rowSpan struct{ first, count int32 }

// Of returns a snapshot of nothing but the records, without a head.
func Of(records memory.Records) *Snapshot {
	b := newBuilder(nil)
	b.Add(records)
	return b.finish(store.Head{})
}

// Head returns the commit that the snapshot shows.
func (s *Snapshot) Head() store.Head { return s.head }

// With returns the snapshot that would follow if the records were committed, at a
// cost that follows the records. Its seq is still that of s.
func (s *Snapshot) With(records memory.Records) *Snapshot {
	head := s.head.Holding(records)
	records.Vectors = slices.DeleteFunc(slices.Clone(records.Vectors), func(v memory.Vector) bool { return v.Model != head.Model })
	b := newBuilder(s)
	b.Add(records)
	return b.finish(head)
}

// Get returns the memory with that id in whatever state, or nil. For sessions and observations, see WithActivity.
func (s *Snapshot) Get(id int64) *memory.Memory {
	if m, found := s.memories.Get(id); found {
		return m
	}
	return s.shownActivity(id)
}

// Len counts the memories in every state.
func (s *Snapshot) Len() int { return s.memories.Len() }

// All yields the memories in every state, by ascending id. What WithActivity adds comes after the others.
func (s *Snapshot) All() iter.Seq[*memory.Memory] {
	if s.activityAt == nil {
		return values(s.memories)
	}
	return func(yield func(*memory.Memory) bool) {
		for m := range values(s.memories) {
			if !yield(m) {
				return
			}
		}
		for m := range s.Activity() {
			if !m.Overdue(*s.activityAt) && !yield(m) {
				return
			}
		}
	}
}

// From yields the memories with that id or a higher one, ascending.
func (s *Snapshot) From(id int64) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		s.memories.Ascend(id, func(_ int64, m *memory.Memory) bool { return yield(m) })
	}
}

// Unscored yields the memories that wait for a vector, by ascending id.
func (s *Snapshot) Unscored() iter.Seq[*memory.Memory] { return values(s.unscored) }

// Rechecks returns the ids of the memories that are to be judged again, ascending. There are none while a vector is missing.
func (s *Snapshot) Rechecks() []int64 {
	if s.unscored.Len() > 0 {
		return nil
	}
	return s.rechecks.Keys()
}

func values(tree *btree.Map[int64, *memory.Memory]) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		tree.Scan(func(_ int64, m *memory.Memory) bool { return yield(m) })
	}
}

// Embedding returns a memory's vectors under the store's model, or nil.
func (s *Snapshot) Embedding(id int64) memory.Embedding {
	span, _ := s.rows.Get(id)
	var embedding memory.Embedding
	for row := range span.count {
		embedding = append(embedding, s.vectors.Vector(int(span.first+row)))
	}
	return embedding
}

// Dimension returns the length of the store's vectors, or 0 if it has none.
func (s *Snapshot) Dimension() int { return s.vectors.Dim() }

// Cosine compares a vector with the nearest window of a memory. It returns nil if either is missing.
func (s *Snapshot) Cosine(vector []int16, id int64) *float64 {
	span, found := s.rows.Get(id)
	if !found || vector == nil {
		return nil
	}
	best := math.Inf(-1)
	for row := range span.count {
		best = max(best, vec.Cosine(vector, s.vectors.Vector(int(span.first+row))))
	}
	return &best
}

// Bytes estimates the heap that the snapshot keeps alive.
func (s *Snapshot) Bytes() int64 {
	const treeEntry, edgeEntry = 36, 110 // with the slack in a tree's nodes, and half a link
	entries := s.memories.Len() + s.unscored.Len() + s.rechecks.Len() + s.rows.Len() + s.wordings.Len() + s.claims.Len() + s.expiries.Len() + 2*s.threads.Len() +
		s.subjects.Len() + s.documents.len() + 3*s.activity.byID.Len()
	return s.memoryBytes + int64(entries*treeEntry+s.edges.Len()*edgeEntry) + s.text.Bytes() + s.vectors.Bytes() + s.mentions.size()
}
