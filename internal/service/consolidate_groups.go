package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// maxGroup memories, each of at most maxSourceBytes, share a prompt.
	maxGroup       = 5
	maxSourceBytes = 4000
)

// mergeGroups returns groups in which every two memories are alike and may be merged, the closest
// first, and each with its newest memory first. No memory is in two.
func mergeGroups(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ConsolidateRequest) ([][]*memory.Memory, error) {
	r.AllStates, r.AsOf = false, time.Time{}
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return nil, err
	}
	eligible := map[int64]bool{}
	for m := range snapshot.All() {
		eligible[m.ID] = accept(m) && c.Caller.MayWrite(m) && whyLeftOut(c, snapshot, m) == ""
	}
	pairs, err := alikePairs(ctx, snapshot, func(m *memory.Memory) bool { return eligible[m.ID] }, *r.Threshold)
	if err != nil {
		return nil, err
	}
	pairs = slices.DeleteFunc(pairs, func(p api.AlikePair) bool {
		a, b := snapshot.Get(p.Old), snapshot.Get(p.New)
		return whyApart(a, b) != "" || unmergedBefore(a, b)
	})
	return api.Each(cliquesOf(pairs), func(ids []int64) []*memory.Memory {
		return slices.SortedFunc(slices.Values(api.Each(ids, snapshot.Get)), memory.LatestFirst)
	}), nil
}

// cliquesOf starts a group at each pair of which neither side has one yet, and adds the memories that are paired with all of its members.
func cliquesOf(pairs []api.AlikePair) (groups [][]int64) {
	partners, taken := map[int64][]int64{}, map[int64]bool{}
	for _, p := range pairs {
		partners[p.Old], partners[p.New] = append(partners[p.Old], p.New), append(partners[p.New], p.Old)
	}
	for _, p := range pairs {
		if taken[p.Old] || taken[p.New] {
			continue
		}
		group := []int64{p.Old, p.New}
		for _, id := range partners[p.Old] {
			unpaired := func(member int64) bool { return !slices.Contains(partners[id], member) }
			if len(group) < maxGroup && !taken[id] && !slices.ContainsFunc(group, unpaired) {
				group = append(group, id)
			}
		}
		for _, id := range group {
			taken[id] = true
		}
		groups = append(groups, group)
	}
	return groups
}

// whyLeftOut ends a sentence about a memory that is never consolidated, or is "".
func whyLeftOut(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory) string {
	switch {
	case m.Document != "" || m.IsSection() || m.IsRecord() || m.TaskType() != "":
		return "is a turn, a section, a todo, an issue or part of a document"
	case len(m.Content) > maxSourceBytes:
		return fmt.Sprintf("is over %d bytes", maxSourceBytes)
	case len(readableConflicts(c, snapshot, m.ID)) > 0:
		return "is in an open conflict; settle that first"
	}
	return ""
}

// whyApart ends a sentence about two memories that no note may replace, or is "".
func whyApart(a, b *memory.Memory) string {
	x, y := a.Metadata.OccurredAt(), b.Metadata.OccurredAt()
	switch {
	case !a.SameAccess(b.Access):
		return "differ in their subjects, owner, readers or writers"
	case !memory.SameScope(a, b) || a.Metadata.Heading() != b.Metadata.Heading():
		return "differ in their project, type, claim key, user or heading"
	case a.ExpiresAt.IsZero() != b.ExpiresAt.IsZero():
		return "differ in that only one expires"
	case !x.IsZero() && !y.IsZero() && x.UTC().Format(time.DateOnly) != y.UTC().Format(time.DateOnly):
		return "occurred on different days"
	}
	return ""
}

// unmergedBefore reports whether both were brought back from behind one successor.
func unmergedBefore(a, b *memory.Memory) bool {
	return slices.ContainsFunc(a.Retirements, func(x memory.Retirement) bool {
		return x.Successor != 0 && slices.ContainsFunc(b.Retirements, func(y memory.Retirement) bool { return y.Successor == x.Successor })
	})
}
