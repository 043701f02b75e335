package memory

import (
	"slices"
	"strings"
)

// A typed tag is one of these kinds, under the memory's project if it has one.
const (
	kindTodos     = "todos"
	kindIssues    = "issues"
	kindSections  = "sections"
	kindDocuments = "documents"
	kindKnowledge = "knowledge"
)

// typedKinds are the types that have a typed tag.
var typedKinds = map[string]string{
	TypeTodo: kindTodos, TypeIssue: kindIssues, TypeSection: kindSections,
	TypeDocumentRoot: kindDocuments, TypeDocumentFragment: kindDocuments,
	"knowledge": kindKnowledge, "note": kindKnowledge, "idea": kindKnowledge, "question": kindKnowledge,
}

// kindOf returns the part of a tag that would be its kind.
func kindOf(tag string) string { return tag[strings.LastIndexByte(tag, '/')+1:] }

// typedTag reports whether the tag says what kind a memory is, bare or under a prefix.
func typedTag(tag string) bool {
	return slices.Contains([]string{kindTodos, kindIssues, kindSections, kindDocuments, kindKnowledge}, kindOf(tag))
}

// TypedTag returns the tag of a memory of that type and project, such as "web/todos", or "".
func TypedTag(typ, project string) string {
	kind := typedKinds[typ]
	if kind == "" || project == "" {
		return kind
	}
	return project + "/" + kind
}

// CheckTypedTags refuses a tag that passes for a todo's or an issue's, but is not that of this type and project.
// The other kinds are left to Labels.WithoutForgedTags.
func CheckTypedTags(tags []string, typ, project string) error {
	for _, tag := range tags {
		if kind := kindOf(tag); (kind == kindTodos || kind == kindIssues) && tag != TypedTag(typ, project) {
			return RefuseTypedTag(tag)
		}
	}
	return nil
}

// RefuseTypedTag returns the error about a forged tag.
func RefuseTypedTag(tag string) error {
	return Invalid("tags", "%q is a typed tag, which the server applies by a memory's metadata.type and project", tag)
}

// OwnTags returns the tags without the typed one, which is exempt from the allowlist.
func OwnTags(tags []string, typ, project string) []string {
	typed := TypedTag(typ, project)
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return tag == typed && typed != "" })
}

// WithTypedTag returns the tags with the typed one last, if the type has one.
func WithTypedTag(tags []string, typ, project string) ([]string, error) {
	typed := TypedTag(typ, project)
	if typed == "" {
		return tags, nil
	}
	if tags = DistinctTags(OwnTags(tags, typ, project)); len(tags) >= MaxTags {
		return nil, Invalid("tags", "has %d entries; with the typed tag %q the limit is %d", len(tags), typed, MaxTags-1)
	}
	return append(tags, typed), nil
}

// hasTypedTag reports whether the memory has the tag of its type and project.
func (m *Memory) hasTypedTag() bool { return slices.Contains(m.Tags, TypedTag(m.Type(), m.Project)) }

// Retagged returns the tags that m gets from an update to those tags and that type. Its typed tag stays
// as long as its type does, except that of knowledge, which is the caller's to give and to take.
func (m *Memory) Retagged(tags []string, typ string) ([]string, error) {
	was, is := typedKinds[m.Type()], typedKinds[typ]
	switch {
	case !m.hasTypedTag(), was == is && (is == kindKnowledge || slices.Equal(tags, m.Tags)):
		return tags, nil
	case was == is, IsTaskType(typ):
		return WithTypedTag(OwnTags(tags, m.Type(), m.Project), typ, m.Project)
	}
	return OwnTags(tags, m.Type(), m.Project), nil
}
