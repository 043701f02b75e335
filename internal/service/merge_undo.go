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

// undoMerge brings back the sources of a merged note and deletes it, in one commit. It returns the note.
func undoMerge(ctx context.Context, c host.Call, r api.UndoMergeRequest) (api.Change, error) {
	plan := func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
		return planUndoMerge(c, snapshot, r.ID, now)
	}
	return change{operation: "unmerge", key: r.Key, request: r, plan: plan}.commit(ctx, c)
}

func planUndoMerge(c host.Call, snapshot *corpus.Snapshot, id int64, now time.Time) (records memory.Records, receipt changeReceipt, _ error) {
	note, err := findWritable(c, snapshot, id)
	if err != nil {
		return records, receipt, err
	}
	sources := mergeSources(c, snapshot, note)
	switch {
	case len(sources) == 0:
		return records, receipt, fmt.Errorf("%w: memory %d was not made by a merge", api.ErrConflict, id)
	case note.Successor() != 0:
		return records, receipt, fmt.Errorf("%w: memory %d is superseded; restore it first", api.ErrConflict, id)
	}
	for _, source := range sources {
		if source.State() == memory.Purged || source.State() == memory.Deleted {
			receipt.Warnings = append(receipt.Warnings, fmt.Sprintf("memory %d stays %s", source.ID, source.State()))
		}
		if source.State() == memory.Purged || source.Successor() != id {
			continue
		}
		if _, err := findWritable(c, snapshot, source.ID); err != nil {
			return records, receipt, err
		}
		records.Add(restoration(snapshot, source, memory.Superseded, now, c.Caller.Name()))
	}
	if note.State() == memory.Active {
		deletion := memory.Retirement{State: memory.Deleted, At: now, By: c.Caller.Name(), Reason: "the merge was undone"}
		records.States = append(records.States, memory.StateChange{ID: id, Retirements: note.With(deletion)})
	}
	receipt.ID, receipt.Unchanged = id, len(records.States) == 0
	return records, receipt, nil
}

// mergeSources returns the readable memories that a note has both superseded and referenced. It goes by
// links, removed ones too, since metadata.merged_from can be edited, and an import does not renumber it.
func mergeSources(c host.Call, snapshot *corpus.Snapshot, note *memory.Memory) (sources []*memory.Memory) {
	references := func(l memory.Link) bool { return l.From == note.ID && l.Type == memory.LinkReferences }
	for _, l := range snapshot.AllLinks(note.ID) {
		if l.From == note.ID && l.Type == memory.LinkSupersedes && c.Sees(snapshot, l.To) && slices.ContainsFunc(snapshot.Between(note.ID, l.To), references) {
			sources = append(sources, snapshot.Get(l.To))
		}
	}
	return sources
}
