package corpus

import (
	"iter"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/memweir/memweir/internal/memory"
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

// selectsFew reports whether listing the view's memories costs less than it spares a search.
func (s *Snapshot) selectsFew() bool {
	const oneIn = 8
	return s.selected != nil && oneIn*int(s.selected.GetCardinality()) <= len(s.memories.stored)
}

// withFewTexts returns the view with a keyword index that knows its memories, if they are few.
func (s *Snapshot) withFewTexts() *Snapshot {
	if !s.selectsFew() {
		return s
	}
	view := *s
	view.text = s.text.Within(func(yield func(int64) bool) {
		for slot := range roaring.Values(s.selected) {
			if !yield(s.memories.stored[slot]) {
				return
			}
		}
		s.memories.changes.Scan(func(change entry[int64, *memory.Memory]) bool { return yield(change.key) })
	})
	return &view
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
