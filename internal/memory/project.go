package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var namePattern = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

// ValidName reports whether s can name a store or a project.
func ValidName(s string) bool { return namePattern.MatchString(s) }

// Projects are the projects that a store declares. With none, any valid name is allowed.
type Projects []string

// Check refuses a malformed or undeclared project, given in the named field.
func (p Projects) Check(field, project string) error {
	if !ValidName(project) {
		return Invalid(field, "must be 1 to 64 of a-z, 0-9, _ and -")
	}
	if len(p) > 0 && !slices.Contains(p, project) {
		return &InvalidError{Field: field, Message: fmt.Sprintf(
			"unknown_project: %s %q is not declared for this store, which has %s", field, project, strings.Join(p, ", "))}
	}
	return nil
}

// Named returns the project that a write names, by argument or else in its metadata, or "".
func (p Projects) Named(explicit string, metadata Metadata) (string, error) {
	if explicit != "" {
		return explicit, p.Check("project", explicit)
	}
	if project := asText(metadata.Fields()["project"]); project != "" {
		return project, p.Check("metadata.project", project)
	}
	return "", nil
}

// Infer returns the project of a write that names none: the one declared project
// among its tags, else the first fallback that the store allows, else "".
func (p Projects) Infer(tags []string, fallbacks ...string) string {
	var tagged []string
	for _, project := range p {
		if slices.ContainsFunc(tags, func(tag string) bool { return tagUnder(tag, project) && !typedTag(tag) }) {
			tagged = append(tagged, project)
		}
	}
	if len(tagged) == 1 {
		return tagged[0]
	}
	for _, fallback := range fallbacks {
		if p.Check("project", fallback) == nil {
			return fallback
		}
	}
	return ""
}
