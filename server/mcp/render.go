package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const usualPreviewChars = 300

// memoryFields are those that the argument fields can choose.
var memoryFields = []string{
	"id", "content", "content_preview", "metadata", "tags", "created_at", "updated_at", "project", "source", "author", "state",
	"superseded_by", "owner", "readers", "writers", "subjects", "retirements", "expires_at", "related", "history", "score", "status", "boost",
	"heading",
}

// alwaysShown are the fields that no choice of fields hides.
var alwaysShown = []string{"id", "stale_warning", "conflicts"}

// A view is the arguments that say how to show memories.
type view struct {
	ContentMode  string   `json:"content_mode" enum:"preview,full"`
	PreviewChars int      `json:"preview_chars" range:"1..50000"`
	Fields       []string `json:"fields"`
	Follow       string   `json:"follow" enum:"active,latest,full_history,all"`
}

// A layout is how much of each memory to show.
type layout struct {
	previewChars int // 0 for whole texts
	fields       []string
	withHistory  bool
}

func (v view) layout(usualMode string) (layout, error) {
	l := layout{fields: v.Fields, withHistory: v.Follow == "full_history"}
	for _, field := range l.fields {
		if !slices.Contains(memoryFields, field) && !slices.Contains(alwaysShown, field) {
			return l, memory.Invalid("fields", "%.64q is not among %v", field, memoryFields)
		}
	}
	if slices.Contains(l.fields, "content") {
		usualMode = "full"
	} else if slices.Contains(l.fields, "content_preview") {
		usualMode = "preview"
	}
	if cmp.Or(v.ContentMode, usualMode) == "preview" {
		l.previewChars = cmp.Or(v.PreviewChars, usualPreviewChars)
	}
	return l, nil
}

// show returns a memory with its warnings.
func (l layout) show(m api.Memory, rivals []api.Rival) object {
	shown := fieldsOf(m)
	shown["updated_at"] = nil // a text never changes: its correction is a new memory
	if l.previewChars > 0 {
		delete(shown, "content")
		shown["content_preview"] = clip(m.Content, l.previewChars)
	}
	maps.DeleteFunc(shown, func(field string, _ any) bool { return !l.wants(field) })
	if !l.wants("content") && !l.wants("heading") {
		m.Heading = ""
	}
	return withWarnings(shown, m, rivals)
}

func (l layout) wants(field string) bool {
	if field == "content" || field == "content_preview" {
		return len(l.fields) == 0 || slices.Contains(l.fields, "content") || slices.Contains(l.fields, "content_preview")
	}
	return len(l.fields) == 0 || slices.Contains(l.fields, field) || slices.Contains(alwaysShown, field)
}

// withWarnings adds what a text must not be read without: its heading, its conflicts and its staleness.
func withWarnings(shown object, m api.Memory, rivals []api.Rival) object {
	if len(rivals) > 0 {
		shown["conflicts"] = api.Each(rivals, func(rival api.Rival) conflict {
			own, other := api.Side{ID: m.ID, Content: m.Content}, api.Side{ID: rival.ID, Content: rival.Content}
			if rival.Newer {
				return newConflict(other, own, rival.Reason)
			}
			return newConflict(own, other, rival.Reason)
		})
	}
	return with(with(shown, "heading", m.Heading), "stale_warning", m.StaleWarning)
}

// withRemarks adds the kinds of secret that a write took out, and its warnings, if there are any.
func withRemarks(answer object, redacted, warnings []string) object {
	if len(redacted) > 0 {
		answer["redacted"] = redacted
	}
	if len(warnings) > 0 {
		answer["warnings"] = warnings
	}
	return answer
}

// with adds a text, unless it is empty.
func with(answer object, name, text string) object {
	if text != "" {
		answer[name] = text
	}
	return answer
}

// given returns the values that are not zero.
func given[T comparable](values map[string]T) object {
	fields := object{}
	for name, value := range values {
		if value != *new(T) {
			fields[name] = value
		}
	}
	return fields
}

// A conflict has both texts, and the call that settles it.
type conflict struct {
	New    api.Side `json:"new"`
	Old    api.Side `json:"old"`
	Reason string   `json:"reason,omitempty"`
	Settle string   `json:"settle"`
}

func newConflict(newer, older api.Side, reason string) conflict {
	settle := fmt.Sprintf("Both are live. Call memory_resolve with memory_id %d, other_id %d, and keep: new, old or both.", newer.ID, older.ID)
	return conflict{newer, older, reason, settle}
}

// fieldsOf returns the fields that a reply's JSON has, so that a tool can add to them.
func fieldsOf[Reply any](reply Reply) object {
	fields := object{}
	for _, f := range api.FieldsOf(reflect.TypeFor[Reply]()) {
		value := f.Of(reply)
		if empty := value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0; !empty || !f.Omissible {
			fields[f.Name] = value.Interface()
		}
	}
	return fields
}

func clip(text string, chars int) string {
	for at := range text {
		if chars--; chars < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
