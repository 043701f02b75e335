package service

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// A redactor takes well-known secrets out of a write before it is embedded or stored, and notes their kinds.
type redactor struct{ kinds []string }

func (r *redactor) text(text string) string {
	text, kinds := secrets.Redact(text)
	r.kinds = slices.Compact(slices.Sorted(slices.Values(append(r.kinds, kinds...))))
	return text
}

func (r *redactor) labels(labels memory.Labels) memory.Labels {
	var tags []string
	for _, tag := range labels.Tags {
		tags = append(tags, r.text(tag))
	}
	labels.Tags = memory.DistinctTags(tags)
	fields, _ := r.value(labels.Metadata.Fields()).(map[string]any)
	if len(r.kinds) > 0 {
		// It was valid before, and may outgrow the limit only by the markers.
		text, _ := memory.EncodeJSON(fields)
		labels.Metadata = memory.StoredMetadata(string(text))
	}
	return labels
}

func (r *redactor) value(value any) any {
	switch value := value.(type) {
	case string:
		return r.text(value)
	case []any:
		for i, element := range value {
			value[i] = r.value(element)
		}
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, field := range value {
			if text, isText := field.(string); isText {
				field = r.named(key, text)
			}
			clean[r.text(key)] = r.value(field)
		}
		return clean
	}
	return value
}

// named redacts a value that only its name shows to be a secret.
func (r *redactor) named(name, value string) string {
	if clean, kept := strings.CutPrefix(r.text(name+": "+value), name+": "); kept {
		return clean
	}
	return value
}

// facts returns the texts without their secrets, and for each the kinds that it or the rest of the call held.
func (r *redactor) facts(texts []string) (clean []string, kinds [][]string) {
	for _, text := range texts {
		own := redactor{kinds: slices.Clone(r.kinds)}
		clean = append(clean, own.text(text))
		kinds = append(kinds, own.kinds)
	}
	return clean, kinds
}

func redactionNote(kinds []string) string { return "redacted: " + strings.Join(kinds, ", ") }
