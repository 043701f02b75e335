package document

import (
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// Retire plans deleting live documents. Its states are each root's, followed by its fragments'.
func Retire(snapshot *corpus.Snapshot, by Author, roots ...*memory.Memory) (records memory.Records) {
	links := newLinker(snapshot)
	for _, root := range roots {
		records.Add(retirement(snapshot, root, by, links))
	}
	records.Links, _ = links.plan(by.Now) // a link that stays has a deleted end, which no pack follows
	return records
}

func retirement(snapshot *corpus.Snapshot, root *memory.Memory, by Author, links *linker) (records memory.Records) {
	by = by.after(root)
	parts := slices.DeleteFunc(append([]*memory.Memory{root}, snapshot.Fragments(root)...), func(m *memory.Memory) bool { return m.State() != memory.Active })
	for _, m := range parts {
		deletion := memory.Retirement{State: memory.Deleted, At: by.Now, By: by.Name, Reason: "the document was deleted"}
		records.States = append(records.States, memory.StateChange{ID: m.ID, Retirements: m.With(deletion)})
	}
	parts = retired(parts)
	links.change(root, parts[0], parts[1:])
	return records
}

// retired returns copies that are not active, for a linker.
func retired(memories []*memory.Memory) []*memory.Memory {
	return api.Each(memories, func(m *memory.Memory) *memory.Memory {
		deleted := *m
		deleted.Retirements = memory.Retirements{{State: memory.Deleted}}
		return &deleted
	})
}

// Restore plans bringing back a deleted document, as its last version was.
func Restore(snapshot *corpus.Snapshot, by Author, root *memory.Memory) (records memory.Records) {
	by = by.after(root)
	parts := append([]*memory.Memory{root}, FragmentsAt(snapshot, root, VersionIn(root.Metadata).At)...)
	for i, m := range parts {
		live := *m
		live.Retirements = m.Undone(memory.Deleted, by.Now, by.Name)
		parts[i], records.States = &live, append(records.States, memory.StateChange{ID: m.ID, Retirements: live.Retirements})
	}
	links := newLinker(snapshot)
	links.change(root, parts[0], parts[1:])
	records.Links, _ = links.plan(by.Now)
	return records
}
