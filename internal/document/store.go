package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/markdown"
	"github.com/memweir/memweir/internal/memory"
)

// A Write is a draft with its place in a store.
type Write struct {
	Draft Draft
	Author
	// Root is the document's, live or deleted, or nil for a new one. Copies are live documents that it replaces.
	Root   *memory.Memory
	Copies []*memory.Memory

	Project, Folder string
	BySubject       bool // see Version
	Tags            []string
	Access          memory.Access
	// Version is the least number that the version is to have.
	Version int
}

// A Plan stores a document. It has no records if the store already holds it so.
type Plan struct {
	memory.Records // without vectors
	Result         api.StoredDocument
	// New are the fragments that need a vector, and Known the vectors that earlier versions have for some, by id.
	New   []*memory.Memory
	Known map[int64]memory.Embedding
}

// Store plans the write: unchanged fragments stay, changed ones are superseded, and removed ones deleted.
func Store(snapshot *corpus.Snapshot, w Write) (Plan, error) {
	p := planner{Write: w, snapshot: snapshot, nextID: snapshot.Head().NextID, links: newLinker(snapshot)}
	if p.nextID+int64(len(w.Draft.fragments)) > memory.MaxID {
		return Plan{}, memory.Invalid("content", "the store has used up its ids; export it, and import that with append into a new one")
	}
	var former []*memory.Memory
	if w.Root != nil {
		p.Author, former = w.after(w.Root), snapshot.Fragments(w.Root)
	} else {
		p.Root = p.newMemory(w.Draft.Key, memory.Labels{})
	}
	fragments, gone := p.keepOrAdd(former)
	root, err := p.writeRoot(w.Root, len(p.plan.New)+len(gone) > 0)
	if err != nil {
		return Plan{}, err
	}
	p.retire(gone, fragments, VersionIn(root.Metadata).Number)
	p.citeReferences(fragments)
	p.links.change(w.Root, root, append(fragments, retired(gone)...))
	for _, twin := range w.Copies {
		p.plan.Add(retirement(snapshot, twin, p.Author, p.links))
	}
	links, whole := p.links.plan(p.Now)
	if p.plan.Links = append(p.plan.Links, links...); !whole {
		p.plan.Result.Warnings = append(p.plan.Result.Warnings, fmt.Sprintf("only %d wiki links are changed at once; store it again for more of its own", maxLinkChanges))
	}
	p.plan.Result.Document, p.plan.Result.Changed = Describe(root), p.plan.Len() > 0
	return p.plan, nil
}

type planner struct {
	Write
	snapshot *corpus.Snapshot
	nextID   int64
	links    *linker
	plan     Plan
}

func (p *planner) newMemory(content string, labels memory.Labels) *memory.Memory {
	p.nextID++
	return &memory.Memory{ID: p.nextID - 1, Content: content, Project: p.Project, Author: p.Name, CreatedAt: p.Now,
		Document: p.Draft.Key, Labels: labels, Access: p.Access}
}

// keepOrAdd returns the new version's fragments in order, and the live ones that it lacks.
func (p *planner) keepOrAdd(former []*memory.Memory) (fragments, gone []*memory.Memory) {
	latest, kept := map[place]*memory.Memory{}, map[int64]bool{}
	for _, m := range former {
		if other := latest[placeOf(m)]; other == nil || other.State() != memory.Active {
			latest[placeOf(m)] = m
		}
	}
	p.plan.Known = map[int64]memory.Embedding{}
	for _, f := range p.Draft.fragments {
		old, labels := latest[f.place()], memory.Labels{Tags: p.Tags, Metadata: f.metadata}
		if len(f.tags) > 0 {
			labels.Tags = slices.Concat(f.tags, p.Tags)
		}
		if old != nil && old.State() == memory.Active {
			kept[old.ID] = true
			fragments = append(fragments, p.relabel(old, labels))
			continue
		}
		m := p.newMemory(f.content, labels)
		if old != nil {
			p.plan.Known[m.ID] = p.snapshot.Embedding(old.ID)
		}
		fragments, p.plan.New, p.plan.Memories = append(fragments, m), append(p.plan.New, m), append(p.plan.Memories, m)
		p.link(m, memory.LinkExtends, p.Root)
	}
	for _, m := range former {
		if kept[m.ID] {
			continue
		}
		// Those who lose access must not go on reading the earlier wordings.
		if m = p.relabel(m, m.Labels); m.State() == memory.Active {
			gone = append(gone, m)
		}
	}
	p.plan.Result.Unchanged = len(kept)
	return fragments, gone
}

// relabel records no edit, since the root's shows what all its fragments had.
func (p *planner) relabel(m *memory.Memory, labels memory.Labels) *memory.Memory {
	if m.SameLabels(labels) && m.SameAccess(p.Access) {
		return m
	}
	m = m.Relabel(labels, p.Access, p.Now, p.Name).Memories[0]
	p.plan.Memories = append(p.plan.Memories, m)
	return m
}

func (p *planner) link(from *memory.Memory, kind memory.LinkType, to *memory.Memory) {
	p.plan.Links = append(p.plan.Links, memory.Link{From: from.ID, To: to.ID, Type: kind, CreatedAt: p.Now})
}

// writeRoot returns the root as it will be. old is nil for a new document. A change of labels or access alone is no new version.
func (p *planner) writeRoot(old *memory.Memory, fragmentsDiffer bool) (_ *memory.Memory, err error) {
	root := *p.Root
	v := VersionIn(root.Metadata)
	if fragmentsDiffer || v.SHA256 != p.Draft.SHA256 || root.State() != memory.Active || p.Version > v.Number {
		v = p.newVersion(v)
	}
	v.Title, v.Folder, v.BySubject = p.Draft.Title, p.Folder, VersionIn(root.Metadata).BySubject || p.BySubject
	if root.Metadata, err = v.over(p.Draft.metadata); err != nil {
		return nil, err
	}
	switch root.Tags = p.Tags; {
	case old == nil:
		p.plan.Memories = append(p.plan.Memories, &root)
	case !old.SameLabels(root.Labels) || !old.SameAccess(p.Access):
		records := old.Relabel(root.Labels, p.Access, p.Now, p.Name)
		p.plan.Add(records)
		root = *records.Memories[0]
	}
	if root.State() == memory.Deleted {
		root.Retirements = root.Undone(memory.Deleted, p.Now, p.Name)
		p.plan.States = append(p.plan.States, memory.StateChange{ID: root.ID, Retirements: root.Retirements})
	}
	return &root, nil
}

func (p *planner) newVersion(last Version) Version {
	v := Version{Number: max(last.Number+1, p.Version), SHA256: p.Draft.SHA256, Fragments: len(p.Draft.fragments), At: p.Now}
	p.plan.Attachments, v.Attachment = memory.Attach(p.Root.ID, []byte(p.Draft.Text))
	if p.Version != 0 && p.Version != v.Number {
		p.plan.Result.Warnings = append(p.plan.Result.Warnings, fmt.Sprintf("the document has had version %d already, so this is version %d", last.Number, v.Number))
	}
	return v
}

// retire has each fragment that is gone superseded by its new wording, or else deleted.
func (p *planner) retire(gone, fragments []*memory.Memory, version int) {
	successors, result := rewordings(gone, p.plan.New, fragments), &p.plan.Result
	for _, m := range gone {
		end := memory.Retirement{State: memory.Deleted, At: p.Now, By: p.Name, Reason: fmt.Sprintf("removed in version %d", version)}
		if successor := successors[m.ID]; successor != nil {
			end.State, end.Successor, end.Reason = memory.Superseded, successor.ID, fmt.Sprintf("changed in version %d", version)
			successor.Boost = m.Boost
			p.link(successor, memory.LinkSupersedes, m)
		}
		p.plan.States = append(p.plan.States, memory.StateChange{ID: m.ID, Retirements: m.With(end)})
	}
	result.Superseded, result.Retired, result.Added = len(successors), len(gone)-len(successors), len(p.plan.New)-len(successors)
}

// citeReferences links each of a table's rows to the document's references that have one of its URLs.
func (p *planner) citeReferences(fragments []*memory.Memory) {
	references := map[string]*memory.Memory{}
	for i, f := range p.Draft.fragments {
		for _, url := range f.urls {
			if f.kind == markdown.Reference {
				references[url] = cmp.Or(references[url], fragments[i])
			}
		}
	}
	for i, f := range p.Draft.fragments {
		var cited []*memory.Memory
		for _, url := range f.urls {
			to := references[url]
			if f.kind == markdown.Claim && to != nil && !slices.ContainsFunc(cited, to.Same) && len(p.snapshot.Between(fragments[i].ID, to.ID)) == 0 {
				cited = append(cited, to)
				p.link(fragments[i], memory.LinkReferences, to)
			}
		}
	}
}
