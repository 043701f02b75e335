package memory

import (
	"slices"
	"strings"
)

// TypeSection is the type of a section. Without its typed tag it is plain metadata.
const TypeSection = "section"

// IsSection reports whether the memory is a heading of the hierarchy, and states no fact.
func (m *Memory) IsSection() bool { return m.Type() == TypeSection && m.hasTypedTag() }

// HierarchyPath returns the memory's place in the hierarchy, or nil if it has none: a document's key split
// at its slashes, else metadata.hierarchy.path, else its section and subsection, else a section's own text.
func (m *Memory) HierarchyPath() []string {
	if m.Document != "" {
		return pathOf(m.Document)
	}
	var path []string
	if meta := m.Metadata; meta.mayHave("hierarchy") || meta.mayHave("section") || meta.mayHave("subsection") {
		fields := meta.Fields()
		if path = pathOf(lookUp(fields, "hierarchy.path")); len(path) == 0 {
			path = pathOf([]any{fields["section"], fields["subsection"]})
		}
	}
	if len(path) == 0 && m.IsSection() {
		return pathOf([]any{m.Content})
	}
	return path
}

// pathOf reads a list of names, or a text with slashes between them. It leaves out the blank ones.
func pathOf(value any) (path []string) {
	switch value := value.(type) {
	case string:
		path = strings.Split(value, "/")
	case []any:
		for _, name := range value {
			path = append(path, asText(name))
		}
	}
	for i, name := range path {
		path[i] = strings.TrimSpace(name)
	}
	return slices.DeleteFunc(path, Blank)
}
