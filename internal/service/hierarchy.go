package service

import (
	"context"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// The bounds of a hierarchy. A longer path or name is cut.
const (
	maxNodes         = 1000
	maxPathDepth     = 16
	maxNodeNameChars = 200
	leafPreviewChars = 80
)

// A branch is a node with all that lies below it.
type branch struct {
	memories []*memory.Memory // its own
	children map[string]*branch
	count    int
	// shown are the names of the children that the reply has, and room is how many of the memories.
	shown []string
	room  int
}

// hierarchy arranges the memories by their paths. A document's root stands for its fragments.
func hierarchy(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.HierarchyRequest) (api.Hierarchy, error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Hierarchy{}, err
	}
	root, matches := &branch{}, containingInDocuments(c, snapshot, r.Query)
	for m := range snapshot.All() {
		if m.IsFragment() || !accept(m) || !matches(m) {
			continue
		}
		path := api.Each(pageOf(m.HierarchyPath(), 0, maxPathDepth), func(name string) string { return firstChars(name, maxNodeNameChars) })
		if slices.Equal(pageOf(path, 0, len(r.Path)), r.Path) {
			root.add(path, m)
		}
	}
	tree := api.Hierarchy{Count: root.count, Unplaced: len(root.memories), Note: projectNote(c, snapshot, r.Project, root.count)}
	if !r.IncludeRoot {
		root.memories = nil
	}
	branches, allNodes := root.chooseNodes()
	allMemories := shareRoom(branches, r.Limit)
	top := root.node("root", []string{}, *r.Compact)
	if tree.Hierarchy, tree.Truncated = top.Children, !allNodes || !allMemories; r.IncludeRoot {
		tree.Hierarchy = []api.Node{top}
	}
	return tree, nil
}

// containingInDocuments is containing, which a root also passes if one of its live fragments does.
func containingInDocuments(c host.Call, snapshot *corpus.Snapshot, text string) func(*memory.Memory) bool {
	contains := containing(text)
	if text == "" {
		return contains
	}
	documents := map[[2]string]bool{}
	for m := range snapshot.All() {
		if m.IsFragment() && m.State() == memory.Active && c.Caller.MayRead(m) && contains(m) {
			documents[[2]string{m.Project, m.Document}] = true
		}
	}
	return func(m *memory.Memory) bool { return documents[[2]string{m.Project, m.Document}] || contains(m) }
}

func (b *branch) add(path []string, m *memory.Memory) {
	if b.count++; len(path) == 0 {
		b.memories = append(b.memories, m)
		return
	}
	if b.children == nil {
		b.children = map[string]*branch{}
	}
	if b.children[path[0]] == nil {
		b.children[path[0]] = &branch{}
	}
	b.children[path[0]].add(path[1:], m)
}

// chooseNodes returns b and up to maxNodes below it, level by level, and reports whether those are all.
func (b *branch) chooseNodes() (chosen []*branch, all bool) {
	chosen, all = []*branch{b}, true
	for i := 0; i < len(chosen); i++ {
		parent := chosen[i]
		parent.shown = pageOf(slices.Sorted(maps.Keys(parent.children)), 0, 1+maxNodes-len(chosen))
		all = all && len(parent.shown) == len(parent.children)
		for _, name := range parent.shown {
			chosen = append(chosen, parent.children[name])
		}
	}
	return chosen, all
}

// shareRoom gives the branches room for one memory each in turn, up to the limit, and reports whether all fit.
func shareRoom(branches []*branch, limit int) (all bool) {
	for {
		if branches = slices.DeleteFunc(branches, func(b *branch) bool { return b.room == len(b.memories) }); len(branches) == 0 || limit == 0 {
			return len(branches) == 0
		}
		for _, b := range pageOf(branches, 0, limit) {
			b.room, limit = b.room+1, limit-1
		}
	}
}

func (b *branch) node(name string, path []string, compact bool) api.Node {
	slices.Reverse(b.memories) // nearly in order by now
	slices.SortFunc(b.memories, memory.BoostedFirst)
	return api.Node{
		Name: name, Path: path, Count: b.count,
		Memories: api.Each(b.memories[:b.room], func(m *memory.Memory) api.Leaf { return showLeaf(m, compact) }),
		Children: api.Each(b.shown, func(name string) api.Node {
			return b.children[name].node(name, append(slices.Clip(path), name), compact)
		}),
	}
}

func showLeaf(m *memory.Memory, compact bool) api.Leaf {
	leaf := api.Leaf{ID: m.ID, Preview: previewOf(m.Metadata.Passage(m.Content), leafPreviewChars), Tags: api.OrEmpty(m.Tags), Type: m.Type(), Status: m.Status(), Document: m.Document}
	if m.State() != memory.Active {
		leaf.State = m.State()
	}
	if !compact {
		leaf.Content, leaf.Metadata, leaf.CreatedAt = m.Content, new(m.Metadata), m.CreatedAt
	}
	return leaf
}

// createSection stores a heading, unless one with that text is already in that place.
func createSection(ctx context.Context, c host.Call, r api.SectionRequest) (api.Created, error) {
	fields := map[string]any{"type": memory.TypeSection}
	for key, name := range map[string]string{"section": r.Section, "subsection": r.Subsection} {
		if name != "" {
			fields[key] = name
		}
	}
	project, err := c.Projects.Named(r.Project, r.Metadata)
	if err != nil {
		return api.Created{}, err
	}
	if r.Metadata, err = r.Metadata.With(fields); err != nil {
		return api.Created{}, err
	}
	if r.Tags, err = memory.WithTypedTag(r.Tags, memory.TypeSection, project); err != nil {
		return api.Created{}, err
	}
	return create(ctx, c, api.CreateRequest{Key: r.Key, Content: r.Content, Filing: r.Filing})
}
