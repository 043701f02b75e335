package memory

import (
	"slices"
	"strings"
)

// typedKinds are the types whose tag the server applies.
var typedKinds = map[string]string{"issue": "issues", "todo": "todos"}

// TypedTag returns the tag of a memory of that type and project, such as "web/todos", or "".
func TypedTag(typ, project string) string {
	kind := typedKinds[typ]
	if kind == "" || project == "" {
		return kind
	}
	return project + "/" + kind
}

// CheckTypedTags refuses a tag that passes for the server's, but is not that of this type and project.
func CheckTypedTags(tags []string, typ, project string) error {
	for _, tag := range tags {
		for _, kind := range typedKinds {
			if (tag == kind || strings.HasSuffix(tag, "/"+kind)) && tag != TypedTag(typ, project) {
				return Invalid("tags", "%q is a typed tag, which the server applies by a memory's metadata.type and project", tag)
			}
		}
	}
	return nil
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
