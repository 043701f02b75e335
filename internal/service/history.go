package service

import (
	"context"
	"slices"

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
}

// History returns what a memory replaced, what replaced it, and why.
func (s *Service) History(ctx context.Context, caller memory.Caller, storeName string, id int64) (History, error) {
	return read(ctx, s, caller, storeName, nil, func(st *openStore, snapshot *corpus.Snapshot) (History, error) {
		if _, err := find(snapshot, caller, id); err != nil {
			return History{}, err
		}
		ids := lineage(snapshot, caller, id)
		records, err := st.store.History(ctx, snapshot.Head(), ids)
		if err != nil {
			return History{}, unavailable(ctx, st, err)
		}
		history := History{Edits: readableEdits(snapshot, caller, records.Edits), Decisions: slices.DeleteFunc(records.Decisions, func(d memory.Decision) bool {
			return !readable(snapshot, caller, d.New) || !readable(snapshot, caller, d.Old)
		})}
		for _, id := range ids {
			history.Versions = append(history.Versions, snapshot.Get(id))
		}
		slices.SortFunc(history.Versions, func(a, b *memory.Memory) int { return memory.NewestFirst(b, a) })
		return history, nil
	})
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
