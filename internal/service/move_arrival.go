package service

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// The reasons of a conflict that a move opens, and of its tombstone once another move parts the two.
const (
	reasonMet    = "a move brought them into one project, and they have the same claim key"
	reasonParted = "a move parted them"
)

// An arrival is what a live memory met in the project that it moved to. A move retires nothing. Its ids are 0 for none.
type arrival struct {
	duplicate int64
	rival     int64 // it has the same claim key, and the two are now in conflict
	apart     int64 // the other side of an open conflict, which is in another project
	tagged    bool  // a tag keeps it in the former project's filter
}

// arrivals settles the moves planned so far.
type arrivals struct {
	*mover
	after *corpus.Snapshot
}

func (mv *mover) arrivals() arrivals { return arrivals{mv, mv.snapshot.With(mv.records)} }

// of adds the links that a memory's move from that project calls for.
func (a arrivals) of(id int64, from string) (met arrival) {
	m := a.after.Get(id)
	if m.State() != memory.Active {
		return met
	}
	met.tagged = from != "" && m.HasTagUnder(from)
	if m.Document != "" {
		return met
	}
	for _, conflict := range a.after.ConflictsOf(id) {
		switch other := conflict.Other(id); {
		case other.Project == m.Project:
		case conflict.Link.Reason == reasonMet:
			conflict.Link.Reason, conflict.Link.RemovedAt = reasonParted, a.now
			a.records.Links = append(a.records.Links, conflict.Link)
		case a.call.Caller.MayRead(other):
			met.apart = other.ID
		}
	}
	duplicates := a.after.Duplicates(m)
	if i := slices.IndexFunc(duplicates, func(other *memory.Memory) bool { return a.meets(other, from) }); i >= 0 {
		met.duplicate = duplicates[i].ID
	}
	if rival := a.rivalOf(m, from); rival != nil {
		pair := []*memory.Memory{m, rival}
		slices.SortFunc(pair, memory.LatestFirst)
		a.records.Links = append(a.records.Links, memory.Link{From: pair[0].ID, To: pair[1].ID, Type: memory.LinkContradicts, CreatedAt: a.now, Reason: reasonMet})
		met.rival = rival.ID
	}
	return met
}

// meets reports whether the other is a live memory that the caller sees, and that does not come from the same project.
func (a arrivals) meets(other *memory.Memory, from string) bool {
	before := a.snapshot.Get(other.ID)
	return other.State() == memory.Active && a.call.Caller.MayRead(other) && before != nil && before.Project != from
}

// rivalOf returns the newest memory that gives m's claim key another value, unless that pair has been raised, or nil.
func (a arrivals) rivalOf(m *memory.Memory, from string) *memory.Memory {
	if m.Metadata.ClaimKey() == "" {
		return nil
	}
	for _, other := range a.after.SameClaim(m) {
		if !a.meets(other, from) || other.Type() != m.Type() || !slices.Equal(other.Subjects, m.Subjects) || !other.SameAudience(m.Access) {
			continue
		}
		raised := slices.ContainsFunc(a.after.Between(m.ID, other.ID), func(l memory.Link) bool {
			return l.Reason != reasonParted && (l.Type == memory.LinkContradicts || l.Settles())
		})
		// The facts of one call share their key, and do not compete.
		if raised || other.CreatedAt.Equal(m.CreatedAt) || memory.Wording(other.Content) == memory.Wording(m.Content) {
			return nil
		}
		return other
	}
	return nil
}

// warnings tells of the family's arrival.
func (met arrival) warnings(f family) (warnings []string) {
	for _, w := range []struct {
		id     int64
		format string
	}{
		{met.duplicate, "memory %d says the same in that project; both stay live until they are merged"},
		{met.rival, "memory %d has the same claim key in that project; both stay live, and in conflict until that is settled"},
		{met.apart, "its conflict with memory %d, which is in another project, stays open; move that too, or settle it by keeping both"},
	} {
		if w.id != 0 {
			warnings = append(warnings, fmt.Sprintf(w.format, w.id))
		}
	}
	if met.tagged {
		warnings = append(warnings, fmt.Sprintf("it keeps a tag under %s, so a filter on that project still finds it", f.head.Project))
	}
	if len(f.barred) > 0 {
		warnings = append(warnings, fmt.Sprintf("earlier versions that this agent may not write stay where they were: %d, such as memory %d", len(f.barred), f.barred[0].ID))
	}
	return warnings
}
