// Package corpus keeps stores as immutable snapshots, in RAM and in mapped files, and searches them.
package corpus

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
)

// A Snapshot is a store as of one commit. It never changes, and shares most of its memory with the snapshots
// before and after it. Callers must not modify what it returns. A memory in its file may be read anew each
// time, so two are the same if their ids are, whatever their pointers.
type Snapshot struct {
	head      store.Head
	memories  table[int64, *memory.Memory]
	rows      table[int64, rowSpan]
	edges     table[edge, *memory.Link]
	unscored  set[int64] // those with text but no vector
	rechecks  set[int64] // the active ones that are to be judged again
	lapsed    set[int64]
	wordings  set[hashedID]
	claims    set[hashedID]
	subjects  set[hashedID]
	expiries  set[hashedID] // of the active memories, by time
	threads   set[threadKey]
	documents documentIndex
	activity  activityIndex
	text      keyword.Index
	mentions  *mentionCache
	vectors   vec.Matrix
	modules   []memory.Module // by name, with the removed ones

	file        *file // nil if all is in RAM
	changed     int   // records since the file was written
	memoryBytes int64 // of the memories and links in RAM

	// activityAt is set in the view that WithActivity returns.
	activityAt *time.Time
	// selected has the slots that a view from Where keeps, or is nil for all.
	selected *roaring.Bitmap
}

// A rowSpan is where a memory's windows lie in the matrix. The zero value is none.
type rowSpan struct{ first, count int32 }

func empty() *Snapshot {
	s := &Snapshot{
		memories: newTableByID[*memory.Memory](), rows: newTableByID[rowSpan](), activity: activityIndex{byID: newTableByID[*memory.Memory]()},
		edges: newTable[edge, *memory.Link](edge.compare), threads: newSet(threadKey.compare), mentions: new(mentionCache),
	}
	for _, ids := range s.idSets() {
		*ids = newSet(cmp.Compare[int64])
	}
	for _, hashed := range s.hashedSets() {
		*hashed = newSet(hashedID.compare)
	}
	return s
}

func (s *Snapshot) idSets() [3]*set[int64] {
	return [...]*set[int64]{&s.unscored, &s.rechecks, &s.lapsed}
}

func (s *Snapshot) hashedSets() [9]*set[hashedID] {
	return [...]*set[hashedID]{
		&s.wordings, &s.claims, &s.subjects, &s.expiries,
		&s.documents.roots, &s.documents.names, &s.documents.mentions, &s.activity.bySession, &s.activity.byExpiry,
	}
}

type anyTable interface {
	detach()
	heapBytes() int64
}

func (s *Snapshot) tables() []anyTable {
	tables := []anyTable{&s.memories, &s.rows, &s.activity.byID, &s.edges, &s.threads}
	for _, ids := range s.idSets() {
		tables = append(tables, ids)
	}
	for _, hashed := range s.hashedSets() {
		tables = append(tables, hashed)
	}
	return tables
}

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
	if m, found := s.memories.get(id); found {
		return m
	}
	return s.shownActivity(id)
}

// Len counts the memories in every state.
func (s *Snapshot) Len() int { return s.memories.len() }

// All yields the memories in every state, by ascending id. What WithActivity adds comes after the others.
func (s *Snapshot) All() iter.Seq[*memory.Memory] {
	if s.activityAt == nil {
		return s.From(0)
	}
	return func(yield func(*memory.Memory) bool) {
		for m := range s.From(0) {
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

// Unscored yields the memories that wait for a vector, by ascending id.
func (s *Snapshot) Unscored() iter.Seq[*memory.Memory] { return s.each(&s.unscored) }

// Rechecks returns the ids of the memories that are to be judged again, ascending. There are none while a vector is missing.
func (s *Snapshot) Rechecks() []int64 {
	if s.unscored.len() > 0 {
		return nil
	}
	return s.rechecks.keys()
}

func (s *Snapshot) each(ids *set[int64]) iter.Seq[*memory.Memory] {
	return func(yield func(*memory.Memory) bool) {
		for id := range ids.all() {
			if !yield(s.Get(id)) {
				return
			}
		}
	}
}

func (s *Snapshot) span(id int64) rowSpan {
	span, _ := s.rows.get(id)
	return span
}

// Embedding returns a copy of a memory's vectors under the store's model, or nil.
func (s *Snapshot) Embedding(id int64) memory.Embedding {
	span := s.span(id)
	var embedding memory.Embedding
	for row := range span.count {
		embedding = append(embedding, slices.Clone(s.vectors.Vector(int(span.first+row))))
	}
	return embedding
}

// Dimension returns the length of the store's vectors, or 0 if it has none.
func (s *Snapshot) Dimension() int { return s.vectors.Dim() }

// Cosine compares a vector with the nearest window of a memory. It returns nil if either is missing.
func (s *Snapshot) Cosine(vector []int16, id int64) *float64 {
	span := s.span(id)
	if span.count == 0 || vector == nil {
		return nil
	}
	best := math.Inf(-1)
	for row := range span.count {
		best = max(best, vec.Cosine(vector, s.vectors.Vector(int(span.first+row))))
	}
	return &best
}

// Bytes estimates the heap that the snapshot keeps alive, and adds its file.
func (s *Snapshot) Bytes() int64 {
	total := s.memoryBytes + s.text.Bytes() + s.vectors.Bytes() + s.mentions.size()
	for _, t := range s.tables() {
		total += t.heapBytes()
	}
	if s.file != nil {
		total += s.file.Size() - s.file.indexBytes
	}
	return total
}
