package document

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// maxLinkChanges keeps the links to a much-cited note from filling the commit that stores or retires it.
const maxLinkChanges = 4000

// A linker keeps the references links in step with the wiki links, while documents change. Where
// a link leads depends on the two documents alone, and not on who stored them or in which order.
type linker struct {
	snapshot *corpus.Snapshot
	changed  map[int64]*memory.Memory // roots, as they will be
	own      []source                 // their fragments
	moved    []*memory.Memory         // the roots to which other links may lead than before
	named    map[string][]note        // by name
}

// A source is a fragment, with its document.
type source struct {
	*memory.Memory
	from note
}

// A note is a root, with what links go by.
type note struct {
	*memory.Memory
	path, folder string
}

func noteOf(root *memory.Memory) note {
	return note{root, memory.NotePath(root.Document), VersionIn(root.Metadata).Folder}
}

func newLinker(snapshot *corpus.Snapshot) *linker {
	return &linker{snapshot: snapshot, changed: map[int64]*memory.Memory{}, named: map[string][]note{}}
}

// change takes a root as it was, or nil, and then the root and its fragments as they will be.
func (l *linker) change(old, root *memory.Memory, fragments []*memory.Memory) {
	from := noteOf(root)
	l.changed[root.ID] = root
	for _, m := range fragments {
		l.own = append(l.own, source{m, from})
	}
	if old == nil || old.State() != root.State() || !old.SameAccess(root.Access) || noteOf(old).folder != from.folder {
		l.moved = append(l.moved, root)
	}
}

// plan returns the new links and the tombstones, and reports whether those are all.
func (l *linker) plan(now time.Time) (links []memory.Link, whole bool) {
	sources, seen := l.own, map[int64]bool{}
	for _, root := range l.moved {
		for _, m := range l.snapshot.Mentions(memory.NotePath(root.Document)) {
			if from := l.snapshot.RootOf(m); from != nil && l.changed[from.ID] == nil && !seen[m.ID] {
				sources, seen[m.ID] = append(sources, source{m, noteOf(from)}), true
			}
		}
	}
	for _, s := range sources {
		if links = append(links, l.relink(s, now)...); len(links) > maxLinkChanges {
			return links[:maxLinkChanges], false
		}
	}
	return links, true
}

// relink leaves alone a references link that someone has made.
func (l *linker) relink(s source, now time.Time) (links []memory.Link) {
	wanted := map[int64]bool{}
	for _, target := range s.WikiLinks() {
		if to, found := l.resolve(s.from, target); found && to.ID != s.from.ID && s.State() == memory.Active {
			wanted[to.ID] = true
		}
	}
	for _, link := range l.snapshot.Links(s.ID) {
		if link.From != s.ID || link.Type != memory.LinkReferences {
			continue
		}
		if !wanted[link.To] && link.Reason == memory.ReasonWikiLink {
			link.RemovedAt = now
			links = append(links, link)
		}
		delete(wanted, link.To)
	}
	for to := range wanted {
		links = append(links, memory.Link{From: s.ID, To: to, Type: memory.LinkReferences, CreatedAt: now, Reason: memory.ReasonWikiLink})
	}
	return links
}

// resolve returns the note that a link means: one of the same project or synced folder, which the linking document's owner
// may read, which has its subjects or none, and whose path ends with the target.
// Of several it is the nearest, and then the one with the shortest path.
func (l *linker) resolve(from note, target string) (_ note, found bool) {
	owner, beside := memory.Caller{Agent: from.Owner, Role: memory.RoleWrite}, path.Join(path.Dir(from.path), target)
	target = strings.TrimPrefix(target, "/")
	var matches []note
	for _, to := range l.notesNamed(target) {
		related := to.Project == from.Project || to.folder == from.folder && to.folder != ""
		related = related && (len(to.Subjects) == 0 || to.SameSubjects(from.Access))
		if related && owner.MayRead(to.Memory) && (to.path == target || to.path == beside || strings.HasSuffix(to.path, "/"+target)) {
			matches = append(matches, to)
		}
	}
	if len(matches) == 0 {
		return note{}, false
	}
	distance := func(to note) int {
		steps := 0
		for _, differs := range []bool{!to.SameSubjects(from.Access), to.folder != from.folder, to.Project != from.Project, to.Owner != from.Owner, to.path != beside} {
			if steps *= 2; differs {
				steps++
			}
		}
		return steps
	}
	return slices.MinFunc(matches, func(a, b note) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(len(a.path), len(b.path)), cmp.Compare(a.Document, b.Document), cmp.Compare(b.ID, a.ID))
	}), true
}

// notesNamed returns the notes that will be live, among which are all with the target's name.
func (l *linker) notesNamed(target string) []note {
	name := path.Base(target)
	if notes, known := l.named[name]; known {
		return notes
	}
	var notes []note
	for _, root := range l.snapshot.RootsNamed(name) {
		if l.changed[root.ID] == nil {
			notes = append(notes, noteOf(root))
		}
	}
	for _, root := range l.changed {
		if root.State() == memory.Active && path.Base(memory.NotePath(root.Document)) == name {
			notes = append(notes, noteOf(root))
		}
	}
	l.named[name] = notes
	return notes
}
