package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/view"
)

const usualPreviewChars = 300

// memoryFields are those that the argument fields can choose.
var memoryFields = []string{
	"id", "content", "content_preview", "metadata", "tags", "created_at", "updated_at", "project", "source", "author", "state",
	"superseded_by", "owner", "readers", "writers", "subjects", "retirements", "expires_at", "related", "history", "score",
}

// alwaysShown are the fields that no choice of fields hides.
var alwaysShown = []string{"id", "stale_warning", "conflicts"}

// A layout is how much of each memory to show.
type layout struct {
	previewChars int // 0 for whole texts
	fields       []string
}

func (c call) layout(usualMode string) (layout, error) {
	l := layout{fields: c.list("fields")}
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
	if valueOr(c.arguments, "content_mode", usualMode) == "preview" {
		l.previewChars = c.count("preview_chars", usualPreviewChars)
	}
	return l, nil
}

// show returns a memory with its warnings.
func (l layout) show(m *memory.Memory, open []corpus.Conflict) (object, error) {
	shown, err := fieldsOf(view.NewMemory(m))
	if err != nil {
		return nil, err
	}
	shown["updated_at"] = nil // a text never changes: its correction is a new memory
	if l.previewChars > 0 {
		delete(shown, "content")
		shown["content_preview"] = clip(m.Content, l.previewChars)
	}
	maps.DeleteFunc(shown, func(field string, _ any) bool { return !l.wants(field) })
	return withWarnings(shown, m, open), nil
}

func (l layout) showAll(list []*memory.Memory) ([]object, error) {
	return mapEach(list, func(m *memory.Memory) (object, error) { return l.show(m, nil) })
}

func (l layout) wants(field string) bool {
	if field == "content" || field == "content_preview" {
		return len(l.fields) == 0 || slices.Contains(l.fields, "content") || slices.Contains(l.fields, "content_preview")
	}
	return len(l.fields) == 0 || slices.Contains(l.fields, field) || slices.Contains(alwaysShown, field)
}

func withWarnings(shown object, m *memory.Memory, open []corpus.Conflict) object {
	if warning := m.StaleWarning(time.Now()); warning != "" {
		shown["stale_warning"] = warning
	}
	if len(open) > 0 {
		shown["conflicts"] = showConflicts(open)
	}
	return shown
}

func withNote(answer object, note string) object {
	if note != "" {
		answer["note"] = note
	}
	return answer
}

// A conflict has both texts, and the call that settles it.
type conflict struct {
	New    view.Side `json:"new"`
	Old    view.Side `json:"old"`
	Reason string    `json:"reason,omitempty"`
	Settle string    `json:"settle"`
}

func showConflicts(open []corpus.Conflict) []conflict {
	shown := make([]conflict, len(open))
	for i, c := range open {
		shown[i] = newConflict(view.Side{ID: c.New.ID, Content: c.New.Content}, view.Side{ID: c.Old.ID, Content: c.Old.Content}, c.Link.Reason)
	}
	return shown
}

func newConflict(newer, older view.Side, reason string) conflict {
	settle := fmt.Sprintf("Both are live. Call memory_resolve with memory_id %d, other_id %d, and keep: new, old or both.", newer.ID, older.ID)
	return conflict{newer, older, reason, settle}
}

// fieldsOf returns the fields of a struct's JSON, so that a tool can add to them.
func fieldsOf(value any) (object, error) {
	text, err := memory.EncodeJSON(value)
	if err != nil {
		return nil, err
	}
	var raw map[string]json.RawMessage
	err = json.Unmarshal(text, &raw)
	fields := make(object, len(raw))
	for name, value := range raw {
		fields[name] = value
	}
	return fields, err
}

func clip(text string, chars int) string {
	for at := range text {
		if chars--; chars < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// mapEach never returns a nil list, which would be sent as null.
func mapEach[From, To any](list []From, convert func(From) (To, error)) (all []To, err error) {
	all = make([]To, len(list))
	for i, item := range list {
		if all[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return all, nil
}
