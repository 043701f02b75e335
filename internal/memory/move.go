package memory

import (
	"slices"
	"strings"
	"time"
)

// A MoveCause says what moved a memory to another project.
type MoveCause string

// The causes.
const (
	MovedByUpdate MoveCause = "update"
	MovedByRefile MoveCause = "refile"
	MovedByRename MoveCause = "rename"
	MovedByUndo   MoveCause = "undo" // of the last move that stood
)

// Move returns the records that put m into a project, with those labels.
func (m *Memory) Move(project string, labels Labels, cause MoveCause, at time.Time, by string) Records {
	records := m.Relabel(labels, m.Access, at, by)
	records.Memories[0].Project = project
	edit := &records.Edits[0]
	edit.Move, edit.Project, edit.NewProject = cause, m.Project, project
	return records
}

// Refiled returns the labels of a memory that moves between those projects. Its typed tags follow it,
// and so does a metadata.project that names the project it leaves.
func (l Labels) Refiled(from, to string) Labels {
	tags := slices.Clone(l.Tags)
	for i, tag := range tags {
		tags[i] = refiledTag(tag, l.Metadata.Type(), from, to)
	}
	if !slices.Equal(tags, l.Tags) {
		l.Tags = DistinctTags(tags)
	}
	if from != "" && l.Metadata.Text("project") == from {
		fields := l.Metadata.Fields()
		if fields["project"] = to; to == "" {
			delete(fields, "project")
		}
		if metadata, err := NewMetadata(fields); err == nil { // or else it was at the size limit
			l.Metadata = metadata
		}
	}
	return l
}

// refiledTag moves a typed tag that lies under the former project, and the one of the memory's own type wherever it lies.
func refiledTag(tag, typ, from, to string) string {
	prefix, rest, nested := strings.Cut(tag, "/")
	if !nested {
		rest = tag
	}
	under := nested && strings.EqualFold(prefix, from) && from != "" || !nested && from == ""
	if !typedTag(tag) || !under && rest != TypedTag(typ, "") {
		return tag
	}
	if moved := strings.TrimPrefix(to+"/"+rest, "/"); CheckText("tag", moved, 1, MaxTagChars) == nil {
		return moved
	}
	return tag
}

// Unmoved returns the labels of m once the move is undone: those from before it, unless they have changed since.
func (m *Memory) Unmoved(move Edit) Labels {
	if before := (Labels{Tags: move.Tags, Metadata: move.Metadata}); m.SameLabels(before.Refiled(move.Project, move.NewProject)) {
		return before
	}
	return m.Refiled(m.Project, move.Project)
}

// LastMoves returns each memory's last move that has not been undone. The edits are in order.
func LastMoves(edits []Edit) map[int64]Edit {
	standing := map[int64][]Edit{}
	for _, e := range edits {
		switch moves := standing[e.ID]; {
		case e.Move == "":
		case e.Move == MovedByUndo && len(moves) > 0 && moves[len(moves)-1].Project == e.NewProject:
			standing[e.ID] = moves[:len(moves)-1]
		default:
			standing[e.ID] = append(moves, e)
		}
	}
	last := map[int64]Edit{}
	for id, moves := range standing {
		if len(moves) > 0 {
			last[id] = moves[len(moves)-1]
		}
	}
	return last
}

// TagProject returns the project that a tag could name, which is its first part, or "". A typed tag names none.
func TagProject(tag string) string {
	first, _, _ := strings.Cut(strings.ToLower(tag), "/")
	if typedTag(strings.ToLower(tag)) || !ValidName(first) {
		return ""
	}
	return first
}

// DescribeProject names a project in a sentence.
func DescribeProject(project string) string {
	if project == "" {
		return "no project"
	}
	return "project " + project
}
