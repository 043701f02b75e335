package corpus

import (
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

// Where returns a view that passes over memories which have none of the facets, without reading them. It is only a
// shortcut: those that are not in the snapshot's file stay, so a caller must still test each. It narrows All, From,
// Newest and the searches, and leaves Get and the other look-ups as they are.
func (s *Snapshot) Where(anyOf ...memory.Facet) *Snapshot {
	if s.file == nil {
		return s
	}
	return s.narrowedTo(s.file.having(anyOf))
}

// WhereOccurred is Where for the days from one time to another. A zero time sets no bound.
func (s *Snapshot) WhereOccurred(from, to time.Time) *Snapshot {
	if s.file == nil {
		return s
	}
	first, last := memory.DayFacet(from), memory.DayFacet(to)
	if from.IsZero() {
		first = memory.FacetFirstDay
	}
	if to.IsZero() {
		last = memory.FacetLastDay
	}
	return s.narrowedTo(s.file.union(s.file.between(first, last)))
}

// WhereReadable is Where for what a caller may read. Of the file's memories it leaves exactly those.
func (s *Snapshot) WhereReadable(reader memory.Caller) *Snapshot {
	allOf, noneOf := reader.ReadableFacets()
	for _, anyOf := range allOf {
		s = s.Where(anyOf...)
	}
	if s.selected != nil && len(noneOf) > 0 {
		s = s.narrowedTo(roaring.AndNot(s.selected, s.file.having(noneOf)))
	}
	return s
}

func (s *Snapshot) narrowedTo(slots *roaring.Bitmap) *Snapshot {
	view := *s
	if view.selected = slots; s.selected != nil {
		view.selected = roaring.And(s.selected, slots)
	}
	return &view
}

// passesOver reports whether the view has ruled a memory out.
func (s *Snapshot) passesOver(id int64) bool {
	if s.selected == nil {
		return false
	}
	slot, stored := slotOf(s.memories.stored, id)
	return stored && !s.selected.ContainsInt(slot) && !s.memories.isMasked(id)
}

// accepted returns the memory if the view has it and accept takes it, and otherwise nil.
func (s *Snapshot) accepted(id int64, accept func(*memory.Memory) bool) *memory.Memory {
	if s.passesOver(id) {
		return nil
	}
	if m := s.Get(id); m != nil && accept(m) {
		return m
	}
	return nil
}

// From yields the view's memories with that id or a higher one, ascending.
func (s *Snapshot) From(id int64) iter.Seq[*memory.Memory] {
	t := &s.memories
	if s.selected == nil {
		return values(t.ascend(id))
	}
	slots := func() cursor {
		from, _ := t.slot(id)
		selected := s.selected.Iterator()
		selected.AdvanceIfNeeded(uint32(from))
		return func() int {
			if !selected.HasNext() {
				return -1
			}
			return int(selected.Next())
		}
	}
	type change = entry[int64, *memory.Memory]
	return values(t.merge(slots, func(visit func(change) bool) { t.changes.Ascend(change{key: id}, visit) }, 1))
}

// nearest returns the ids of the k accepted memories whose vectors are nearest, the nearest first.
func (s *Snapshot) nearest(vector []int16, k int, accept func(*memory.Memory) bool) []vec.Hit {
	// With a larger share than this, listing the rows costs more than it spares.
	const listedOneIn = 4
	scored := func(id int64) bool { return !s.passesOver(id) && s.span(id).count > 0 && s.accepted(id, accept) != nil }
	if s.selected == nil || listedOneIn*int(s.selected.GetCardinality()) > len(s.memories.stored) {
		return s.vectors.TopK(vector, k, scored)
	}
	var rows []int32
	add := func(span rowSpan) {
		for row := range span.count {
			rows = append(rows, span.first+row)
		}
	}
	for _, slot := range s.selected.ToArray() {
		add(s.rows.value(int(slot)))
	}
	for id := range s.memories.masked.Scan {
		add(s.span(id))
	}
	for change := range s.rows.changes.Scan {
		add(change.value)
	}
	slices.Sort(rows)
	return s.vectors.TopKAmong(slices.Compact(rows), vector, k, scored)
}

// CountUnscored counts the active memories that a caller may read and that wait for a vector.
func (s *Snapshot) CountUnscored(reader memory.Caller) (count int) {
	for change := range s.unscored.changes.Scan {
		if m := s.Get(change.key); m.State() == memory.Active && reader.MayRead(m) {
			count++
		}
	}
	if len(s.unscored.stored) == 0 {
		return count
	}
	waiting := s.Where(facetUnscored).Where(memory.FacetActive).WhereReadable(reader).selected
	for id := range s.unscored.masked.Scan {
		if slot, _ := s.memories.slot(id); waiting.ContainsInt(slot) {
			count--
		}
	}
	return count + int(waiting.GetCardinality())
}

// Projects returns the projects of the accepted memories, in order. It reads about one of the file's memories for each.
func (s *Snapshot) Projects(accept func(*memory.Memory) bool) (projects []string) {
	for change := range s.memories.changes.Scan {
		if m := change.value; (len(projects) == 0 || m.Project != projects[len(projects)-1]) && accept(m) {
			projects = append(projects, m.Project)
		}
	}
	if s.file != nil {
		for from, to := s.file.between(memory.ProjectFacet(""), memory.ProjectFacet("\xff")); from < to; from++ {
			for slot := range roaring.Values(s.narrowedTo(s.file.bitmap(from)).selected) {
				if m := s.accepted(s.memories.stored[slot], accept); m != nil && memory.ProjectFacet(m.Project) == s.file.facet(from) {
					projects = append(projects, m.Project)
					break
				}
			}
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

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
