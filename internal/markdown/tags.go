package markdown

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// The bounds leave room under memory.MaxTags for a caller's own.
const (
	maxNoteTags     = 50
	maxFragmentTags = 20
)

var (
	inlineTag = lazy.Regexp(`(?:^|\s)#(\pL[\pL\pM\pN_/-]*)`)
	colour    = lazy.Regexp(`^(?i:[0-9a-f]{6}|[0-9a-f]{8}|[a-f]\d[0-9a-f]|[a-f]{2}\d|aaa|bbb|ccc|ddd|eee|fff)$`)
)

// tagsIn reads a field's list, or its text: between commas, or else between spaces.
func tagsIn(value any) (tags []string) {
	if list, isList := value.([]any); isList {
		for _, entry := range list {
			if _, nested := entry.([]any); nested { // as in [[a]]
				tags = append(tags, tagsIn(entry)...)
			} else {
				tags = append(tags, strings.Split(textOf(entry), ",")...)
			}
		}
	} else if text := textOf(value); strings.Contains(text, ",") {
		tags = strings.Split(text, ",")
	} else {
		tags = strings.Fields(text)
	}
	for i, tag := range tags {
		tags[i] = strings.Trim(strings.TrimLeft(oneLine(tag), `#["'`), ` ]"'`)
	}
	return slices.DeleteFunc(tags, memory.Blank)
}

// inlineTagsIn finds the #tags of a text without markup. An issue's number or a colour is none.
func inlineTagsIn(text string) (tags []string) {
	for _, match := range inlineTag().FindAllStringSubmatch(text, -1) {
		if !colour().MatchString(match[1]) {
			tags = append(tags, strings.TrimRight(match[1], "/-"))
		}
	}
	return tags
}

func fitsAsTag(tag string) bool {
	tags := []string{tag}
	return memory.TagPolicy{}.Check(tags) == nil && memory.CheckTypedTags(tags, "", "") == nil && len(memory.Labels{Tags: tags}.ForgedTags("")) == 0
}

// addTags tags the whole note. What cannot be a tag is kept as a field, while that has room.
func (r *reader) addTags(tags []string) {
	const field = fieldPrefix + "tags"
	for _, tag := range tags {
		switch {
		case slices.Contains(r.note.Tags, tag):
		case fitsAsTag(tag) && len(r.note.Tags) < maxNoteTags:
			r.note.Tags = append(r.note.Tags, tag)
		default:
			if r.note.Fields == nil {
				r.note.Fields = map[string]any{}
			}
			if unfit, _ := r.note.Fields[field].([]any); len(unfit) < maxFragmentTags {
				r.note.Fields[field] = append(unfit, memory.Clip(tag, 2*memory.MaxTagChars))
			}
			r.count("Tags that are reserved, malformed or too many here, the first of which are kept in metadata." + field)
		}
	}
}

// ownTags returns those of a fragment's #tags that can be tags. The others are still in its text.
func ownTags(tags []string) []string {
	tags = slices.DeleteFunc(distinct(tags), func(tag string) bool { return !fitsAsTag(tag) })
	return tags[:min(len(tags), maxFragmentTags)]
}
