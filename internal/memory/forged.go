package memory

import (
	"slices"
	"strings"
)

// plainTagsKey is where metadata keeps the tags that would pass for typed ones.
const plainTagsKey = "plain_tags"

// ForgedTagWarning is for a write whose tags WithoutForgedTags has changed.
const ForgedTagWarning = "a tag that ends in sections, documents or knowledge is a typed tag, and does not fit this memory's " +
	"metadata.type and project; it is kept in metadata." + plainTagsKey

// ForgedTags returns the tags that pass for those of sections, documents or knowledge, in any letter case, and that
// a caller cannot give a memory with these labels in that project. No caller can give that of documents.
func (l Labels) ForgedTags(project string) []string {
	own := TypedTag(l.Metadata.Type(), project)
	return slices.DeleteFunc(slices.Clone(l.Tags), func(tag string) bool {
		is := func(kind string) bool { return strings.EqualFold(kindOf(tag), kind) }
		return !is(kindDocuments) && (tag == own || !is(kindSections) && !is(kindKnowledge))
	})
}

// WithoutForgedTags moves the ForgedTags into metadata, and reports whether there were any. Programs
// rely on a write with such a tag being taken, so it is no refusal. The carried tags stay.
func (l Labels) WithoutForgedTags(project string, carried []string) (_ Labels, moved bool, err error) {
	forged := slices.DeleteFunc(l.ForgedTags(project), func(tag string) bool { return slices.Contains(carried, tag) })
	if len(forged) == 0 {
		return l, false, nil
	}
	earlier := l.Metadata.Fields()[plainTagsKey]
	plain, isList := earlier.([]any)
	if !isList && earlier != nil {
		plain = []any{earlier}
	}
	for _, tag := range forged {
		if !slices.Contains(plain, any(tag)) {
			plain = append(plain, tag)
		}
	}
	l.Tags = slices.DeleteFunc(slices.Clone(l.Tags), func(tag string) bool { return slices.Contains(forged, tag) })
	l.Metadata, err = l.Metadata.With(map[string]any{plainTagsKey: plain})
	return l, true, err
}

// WithPlainTags returns the labels with the tags that WithoutForgedTags moved.
func (l Labels) WithPlainTags() Labels {
	if !l.Metadata.mayHave(plainTagsKey) {
		return l
	}
	plain, _ := l.Metadata.Fields()[plainTagsKey].([]any)
	for _, entry := range plain {
		if tag, _ := entry.(string); typedTag(strings.ToLower(tag)) && !slices.Contains(l.Tags, tag) {
			l.Tags = append(slices.Clip(l.Tags), tag)
		}
	}
	return l
}

// WithSectionFiled puts a section's bare typed tag under the project, which its caller may not have known.
func (l Labels) WithSectionFiled(project string) Labels {
	if i := slices.Index(l.Tags, kindSections); i >= 0 && l.Metadata.Type() == TypeSection {
		l.Tags = DistinctTags(slices.Replace(slices.Clone(l.Tags), i, i+1, TypedTag(TypeSection, project)))
	}
	return l
}

// mayHave is false only if the key is nowhere in the object. It spares decoding that.
func (m Metadata) mayHave(key string) bool { return strings.Contains(m.text, `"`+key+`":`) }
