package memory

import (
	"fmt"
	"slices"
	"strings"
)

// A TagPolicy is the tag allowlist. The zero value allows any tag.
type TagPolicy struct{ allowed []string }

// ParseTagPolicy reads a comma-separated list of tags. "p/*" allows p and all under it, and "*" any tag.
func ParseTagPolicy(list string) (TagPolicy, error) {
	var policy TagPolicy
	for entry := range strings.SplitSeq(list, ",") {
		switch entry = strings.TrimSpace(entry); {
		case entry == "":
		case entry != "*" && strings.Contains(strings.TrimSuffix(entry, "/*"), "*"):
			return TagPolicy{}, fmt.Errorf("%q: a wildcard must have the form prefix/*", entry)
		case strings.HasPrefix(entry, "["):
			return TagPolicy{}, fmt.Errorf("%q: separate tags with commas, as in ops,team/*", entry)
		default:
			policy.allowed = append(policy.allowed, entry)
		}
	}
	return policy, nil
}

// Check refuses tags that are malformed, too many or not allowed.
func (p TagPolicy) Check(tags []string) error {
	if len(tags) > MaxTags {
		return Invalid("tags", "has %d entries; the limit is %d", len(tags), MaxTags)
	}
	for i, tag := range tags {
		field := fmt.Sprintf("tags[%d]", i)
		if err := CheckText(field, tag, 1, MaxTagChars); err != nil {
			return err
		}
		if !p.allows(tag) {
			return Invalid(field, "%q is not an allowed tag; the allowlist is %s", tag, strings.Join(p.allowed, ", "))
		}
	}
	return nil
}

func (p TagPolicy) allows(tag string) bool {
	return len(p.allowed) == 0 || slices.ContainsFunc(p.allowed, func(entry string) bool {
		prefix, wildcard := strings.CutSuffix(entry, "/*")
		return entry == "*" || entry == tag || wildcard && tagUnder(tag, prefix)
	})
}

// DistinctTags returns the tags in order without repeats, or nil if there are none.
func DistinctTags(tags []string) []string {
	var distinct []string
	for _, tag := range tags {
		if !slices.Contains(distinct, tag) {
			distinct = append(distinct, tag)
		}
	}
	return distinct
}

func tagUnder(tag, prefix string) bool {
	rest, found := strings.CutPrefix(tag, prefix)
	return found && (rest == "" || rest[0] == '/')
}

// HasTag reports whether one of the tags is that one, in any letter case.
func (l Labels) HasTag(tag string) bool {
	return slices.ContainsFunc(l.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
}

// HasTagUnder reports whether a tag is the project's name or starts with it and a slash, in any letter case.
func (l Labels) HasTagUnder(project string) bool {
	return slices.ContainsFunc(l.Tags, func(tag string) bool {
		first, _, _ := strings.Cut(tag, "/")
		return strings.EqualFold(first, project)
	})
}
