package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// versionPage returns the versions that the request asks for, and the cursor of those after them.
func versionPage(r api.HistoryRequest, versions []*memory.Memory) (_ []*memory.Memory, next string, _ error) {
	cursorOf := func(m *memory.Memory) string { return strconv.FormatInt(m.ID, 10) }
	limit := r.Limit
	if r.Cursor != "" {
		i := slices.IndexFunc(versions, func(m *memory.Memory) bool { return cursorOf(m) == r.Cursor })
		if i < 0 {
			return nil, "", memory.Invalid("cursor", "is not from a page of this history")
		}
		versions, limit = versions[i+1:], cmp.Or(limit, 100)
	}
	if limit == 0 || len(versions) <= limit {
		return versions, "", nil
	}
	return versions[:limit], cursorOf(versions[limit-1]), nil
}

// history returns what a memory replaced, what replaced it, and why. Each decision and edit is on exactly one page.
func history(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.HistoryRequest) (api.History, error) {
	snapshot = withActivity(c, snapshot)
	all, err := versionsOf(c, snapshot, r.ID)
	if err != nil {
		return api.History{}, err
	}
	page, next, err := versionPage(r, all)
	if err != nil {
		return api.History{}, err
	}
	inLineage, onPage := idSet(all), idSet(page)
	var records memory.Records
	if !r.VersionsOnly {
		if records, err = c.DB.History(ctx, snapshot.Head(), slices.Sorted(maps.Keys(onPage))); err != nil {
			return api.History{}, c.Unavailable(ctx, err)
		}
	}
	decisions := slices.DeleteFunc(records.Decisions, func(d memory.Decision) bool {
		return inLineage[d.New] && !onPage[d.New] || !c.Sees(snapshot, d.New) || !c.Sees(snapshot, d.Old)
	})
	return api.History{
		Versions: showEach(c, page), Decisions: api.OrEmpty(decisions), Edits: api.OrEmpty(c.ReadableEdits(snapshot, records.Edits)), NextCursor: next,
	}, nil
}

func versionsOf(c host.Call, snapshot *corpus.Snapshot, id int64) (versions []*memory.Memory, _ error) {
	if _, err := c.Find(snapshot, id); err != nil {
		return nil, err
	}
	for _, id := range lineage(c, snapshot, id) {
		versions = append(versions, snapshot.Get(id))
	}
	slices.SortFunc(versions, func(a, b *memory.Memory) int { return memory.LatestFirst(b, a) })
	return versions, nil
}

func idSet(memories []*memory.Memory) map[int64]bool {
	ids := make(map[int64]bool, len(memories))
	for _, m := range memories {
		ids[m.ID] = true
	}
	return ids
}

// lineage returns id, and then all that supersessions join it to, the nearest first.
func lineage(c host.Call, snapshot *corpus.Snapshot, id int64) []int64 {
	ids, seen := []int64{id}, map[int64]bool{id: true}
	for i := 0; i < len(ids); i++ {
		for _, link := range snapshot.About(ids[i]).Links { // an undone supersession is history too
			if other := link.Other(ids[i]); link.Type == memory.LinkSupersedes && !seen[other] && c.Sees(snapshot, other) {
				ids, seen[other] = append(ids, other), true
			}
		}
	}
	return ids
}
