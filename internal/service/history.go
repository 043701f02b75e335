package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// History is a memory's lineage.
type History struct {
	// Versions are the memory and all that supersessions join it to, oldest first.
	Versions []*memory.Memory
	// Decisions are those about any version, oldest first.
	Decisions []memory.Decision
	// Edits are the patches of any version's tags and metadata.
	Edits []memory.Edit
	// Next is the cursor of the next page, or "" if there is none.
	Next string
}

// MaxHistoryPage is the most versions that a page can be asked to hold.
const MaxHistoryPage = 1000

// A HistoryRequest asks for a lineage, or with a Limit or a Cursor for one page of it.
type HistoryRequest struct {
	ID int64
	// Limit counts versions. With a Cursor it is 100 if zero.
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

func (r HistoryRequest) check(*openStore) error {
	if r.Limit < 0 || r.Limit > MaxHistoryPage {
		return memory.Invalid("limit", "must be from 1 to %d", MaxHistoryPage)
	}
	return nil
}

// page returns the versions that the request asks for, and the cursor of those after them.
func (r HistoryRequest) page(versions []*memory.Memory) (_ []*memory.Memory, next string, _ error) {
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

// History returns what a memory replaced, what replaced it, and why.
func (s *Service) History(ctx context.Context, caller memory.Caller, storeName string, id int64) (History, error) {
	return s.HistoryPage(ctx, caller, storeName, HistoryRequest{ID: id})
}

// HistoryPage is History for some of the versions. Each decision and edit is on exactly one page:
// a decision between two versions on that of its new memory.
func (s *Service) HistoryPage(ctx context.Context, caller memory.Caller, storeName string, request HistoryRequest) (History, error) {
	return read(ctx, s, caller, storeName, request.check, func(st *openStore, snapshot *corpus.Snapshot) (History, error) {
		all, err := versionsOf(snapshot, caller, request.ID)
		if err != nil {
			return History{}, err
		}
		page, next, err := request.page(all)
		if err != nil {
			return History{}, err
		}
		inLineage, onPage := idSet(all), idSet(page)
		records, err := st.store.History(ctx, snapshot.Head(), slices.Sorted(maps.Keys(onPage)))
		if err != nil {
			return History{}, unavailable(ctx, st, err)
		}
		decisions := slices.DeleteFunc(records.Decisions, func(d memory.Decision) bool {
			return inLineage[d.New] && !onPage[d.New] || !readable(snapshot, caller, d.New) || !readable(snapshot, caller, d.Old)
		})
		return History{Versions: page, Decisions: decisions, Edits: readableEdits(snapshot, caller, records.Edits), Next: next}, nil
	})
}

// Versions returns a History's versions alone, which costs no request beyond the snapshot's.
func (s *Service) Versions(ctx context.Context, caller memory.Caller, storeName string, id int64) ([]*memory.Memory, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) ([]*memory.Memory, error) {
		return versionsOf(snapshot, caller, id)
	})
}

func versionsOf(snapshot *corpus.Snapshot, caller memory.Caller, id int64) (versions []*memory.Memory, _ error) {
	if _, err := find(snapshot, caller, id); err != nil {
		return nil, err
	}
	for _, id := range lineage(snapshot, caller, id) {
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

// readableEdits leaves out the labels of the revisions that the caller could not read. The edits are in order.
func readableEdits(snapshot *corpus.Snapshot, caller memory.Caller, edits []memory.Edit) (shown []memory.Edit) {
	var then memory.Memory
	for _, edit := range slices.Backward(edits) {
		if then.ID != edit.ID {
			then = *snapshot.Get(edit.ID)
		}
		if edit.Access != nil {
			then.Access = *edit.Access
		}
		if caller.MayRead(&then) {
			shown = append(shown, edit)
		}
	}
	slices.Reverse(shown)
	return shown
}

func lineage(snapshot *corpus.Snapshot, caller memory.Caller, id int64) []int64 {
	ids, seen := []int64{id}, map[int64]bool{id: true}
	for i := 0; i < len(ids); i++ {
		for _, link := range snapshot.About(ids[i]).Links { // an undone supersession is history too
			if other := link.Other(ids[i]); link.Type == memory.LinkSupersedes && !seen[other] && readable(snapshot, caller, other) {
				ids, seen[other] = append(ids, other), true
			}
		}
	}
	return ids
}
