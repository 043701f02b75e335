package service

import (
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// A family is the memories of one project that move together. It has none that the caller cannot read.
type family struct {
	// head is the latest version, or a document's root.
	head *memory.Memory
	// present is the head, and then a document's live fragments.
	present []*memory.Memory
	// earlier are the versions and fragments that those have replaced, the nearest first.
	earlier []*memory.Memory
	// barred would be among the earlier, but the caller may not write them.
	barred []*memory.Memory
}

func (f family) all() []*memory.Memory { return slices.Concat(f.present, f.earlier) }

func (f family) isLiveDocument() bool { return f.head.IsRoot() && f.head.State() == memory.Active }

// families finds them in one snapshot.
type families struct {
	call     host.Call
	snapshot *corpus.Snapshot
}

// parent returns the memory that m moves with: its successor, or else a fragment's root. It is nil for a head.
func (fs families) parent(m *memory.Memory) *memory.Memory {
	beside := func(other *memory.Memory) bool {
		return other != nil && other.Project == m.Project && fs.call.Caller.MayRead(other)
	}
	if next := fs.snapshot.Get(m.Successor()); beside(next) {
		return next
	}
	if root := fs.snapshot.RootOf(m); root != nil && root.ID != m.ID && beside(root) {
		return root
	}
	return nil
}

// headOf returns the head of m's family.
func (fs families) headOf(m *memory.Memory) *memory.Memory {
	for range fs.snapshot.Len() { // a damaged store may hold a cycle
		parent := fs.parent(m)
		if parent == nil {
			break
		}
		m = parent
	}
	return m
}

// heads returns those of a project whose ids are above after, ascending.
func (fs families) heads(project string, after int64) (heads []*memory.Memory) {
	for m := range fs.snapshot.From(after + 1) {
		if m.Project == project && fs.call.Caller.MayRead(m) && fs.parent(m) == nil {
			heads = append(heads, m)
		}
	}
	return heads
}

// of returns the head's family.
func (fs families) of(head *memory.Memory) family {
	f := family{head: head, present: []*memory.Memory{head}}
	members, seen := []*memory.Memory{head}, map[int64]bool{head.ID: true}
	for i := 0; i < len(members); i++ {
		for _, link := range fs.snapshot.Links(members[i].ID) {
			m := fs.snapshot.Get(link.Other(members[i].ID))
			if m == nil || seen[m.ID] || !fs.call.Caller.MayRead(m) || !members[i].Same(fs.parent(m)) {
				continue
			}
			members, seen[m.ID] = append(members, m), true
			switch {
			case m.State() == memory.Active:
				f.present = append(f.present, m)
			case fs.call.Caller.MayWrite(m):
				f.earlier = append(f.earlier, m)
			default:
				f.barred = append(f.barred, m)
			}
		}
	}
	return f
}

// wholeOnly is the refusal to move a fragment alone.
func (fs families) wholeOnly(fragment *memory.Memory) error {
	return fmt.Errorf("%w: memory %d is a fragment, and a document moves only whole; move its root, memory %d", api.ErrProtected, fragment.ID, fs.headOf(fragment).ID)
}
