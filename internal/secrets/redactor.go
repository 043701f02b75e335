package secrets

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// A Redactor takes well-known secrets out of a write before it is embedded or stored, and notes their kinds.
type Redactor struct{ Kinds []string }

// Text returns the text without its secrets.
func (r *Redactor) Text(text string) string { return r.note(Redact(text)) }

// Field returns the value of a named field as Labels would leave it.
func (r *Redactor) Field(name, value string) string { return r.note(RedactField(name, value)) }

func (r *Redactor) note(text string, kinds []string) string {
	r.Kinds = slices.Compact(slices.Sorted(slices.Values(append(r.Kinds, kinds...))))
	return text
}

// Clipped keeps a short field within its limit, since a marker may be longer than its secret.
func (r *Redactor) Clipped(text string, chars int) string {
	return fmt.Sprintf("%.*s", chars, r.Text(text))
}

// Content refuses a text that its markers make too long: no export of it could be imported.
func (r *Redactor) Content(field, text string) (string, error) {
	text = r.Text(text)
	return text, onceRedacted(memory.CheckText(field, text, 1, memory.MaxContentChars))
}

// Labels cleans tags and metadata.
func (r *Redactor) Labels(labels memory.Labels) (_ memory.Labels, err error) {
	var tags []string
	for _, tag := range labels.Tags {
		tags = append(tags, r.Clipped(tag, memory.MaxTagChars))
	}
	labels.Tags = memory.DistinctTags(tags)
	fields, _ := r.value("", labels.Metadata.Fields()).(map[string]any)
	if len(r.Kinds) > 0 {
		labels.Metadata, err = memory.NewMetadata(fields)
	}
	return labels, onceRedacted(err)
}

func onceRedacted(err error) error {
	if invalid, found := errors.AsType[*memory.InvalidError](err); found {
		return &memory.InvalidError{Field: invalid.Field, Message: invalid.Message + " (with its secrets redacted)"}
	}
	return err
}

// value takes the name of the field that holds it, which may be all that shows it to be a secret.
func (r *Redactor) value(name string, value any) any {
	switch value := value.(type) {
	case string:
		return r.note(RedactField(name, value))
	case json.Number:
		if clean, kinds := RedactField(name, value.String()); len(kinds) > 0 {
			return r.note(clean, kinds)
		}
	case []any:
		for i, element := range value {
			value[i] = r.value(name, element)
		}
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, field := range value {
			label := key
			if sibling, named := value["name"].(string); named && key == "value" { // as Kubernetes and ECS list variables
				label = sibling
			}
			clean[r.Text(key)] = r.value(label, field)
		}
		return clean
	}
	return value
}

func (r *Redactor) memory(m *memory.Memory) (err error) {
	if m.Content, err = r.Content("content", m.Content); err != nil {
		return err
	}
	m.Source = r.Clipped(m.Source, memory.MaxSourceChars)
	for i, retirement := range m.Retirements {
		m.Retirements[i].Reason = r.Text(retirement.Reason)
	}
	for i, image := range m.Images {
		m.Images[i].Caption = r.Clipped(image.Caption, memory.MaxCaptionChars)
	}
	m.Labels, err = r.Labels(m.Labels)
	return err
}

// RedactRecords cleans the records of a file's line, and reports whether it held a secret.
func RedactRecords(records memory.Records) (found bool, err error) {
	var secret Redactor
	for _, m := range records.Memories {
		if m.State() == memory.Purged {
			continue
		}
		if err := secret.memory(m); err != nil {
			return false, err
		}
	}
	for i, l := range records.Links {
		records.Links[i].Reason = secret.Text(l.Reason)
	}
	for i, d := range records.Decisions {
		records.Decisions[i].Context, records.Decisions[i].Reason = secret.Clipped(d.Context, memory.MaxContextChars), secret.Text(d.Reason)
	}
	for i, e := range records.Edits {
		labels, err := secret.Labels(memory.Labels{Tags: e.Tags, Metadata: e.Metadata})
		if err != nil {
			return false, err
		}
		records.Edits[i].Tags, records.Edits[i].Metadata = labels.Tags, labels.Metadata
	}
	return len(secret.Kinds) > 0, nil
}

// Note tells the caller which kinds of secret were taken out.
func Note(kinds []string) string { return "redacted: " + strings.Join(kinds, ", ") }
