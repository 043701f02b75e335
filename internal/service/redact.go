package service

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// A redactor takes well-known secrets out of a write before it is embedded or stored, and notes their kinds.
type redactor struct{ kinds []string }

func (r *redactor) text(text string) string { return r.note(secrets.Redact(text)) }

func (r *redactor) note(text string, kinds []string) string {
	r.kinds = slices.Compact(slices.Sorted(slices.Values(append(r.kinds, kinds...))))
	return text
}

// clipped keeps a short field within its limit, since a marker may be longer than its secret.
func (r *redactor) clipped(text string, chars int) string {
	return fmt.Sprintf("%.*s", chars, r.text(text))
}

// content refuses a text that its markers make too long: no export of it could be imported.
func (r *redactor) content(field, text string) (string, error) {
	text = r.text(text)
	return text, onceRedacted(memory.CheckText(field, text, 1, memory.MaxContentChars))
}

func (r *redactor) labels(labels memory.Labels) (_ memory.Labels, err error) {
	var tags []string
	for _, tag := range labels.Tags {
		tags = append(tags, r.clipped(tag, memory.MaxTagChars))
	}
	labels.Tags = memory.DistinctTags(tags)
	fields, _ := r.value("", labels.Metadata.Fields()).(map[string]any)
	if len(r.kinds) > 0 {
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
func (r *redactor) value(name string, value any) any {
	switch value := value.(type) {
	case string:
		return r.note(secrets.RedactField(name, value))
	case json.Number:
		if clean, kinds := secrets.RedactField(name, value.String()); len(kinds) > 0 {
			return r.note(clean, kinds)
		}
	case []any:
		for i, element := range value {
			value[i] = r.value(name, element)
		}
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, field := range value {
			clean[r.text(key)] = r.value(key, field)
		}
		return clean
	}
	return value
}

// redactCall cleans the call. It returns the facts without their secrets, and for each the kinds that it or the call held.
func redactCall(call *absorb.Call, facts []string) (clean []string, kinds [][]string, err error) {
	var shared redactor
	call.Source, call.Context = shared.clipped(call.Source, memory.MaxSourceChars), shared.clipped(call.Context, memory.MaxContextChars)
	call.Labels, err = shared.labels(call.Labels)
	for i, fact := range facts {
		own := redactor{kinds: slices.Clone(shared.kinds)}
		text, textErr := own.content(fmt.Sprintf("facts[%d]", i), fact)
		clean, kinds, err = append(clean, text), append(kinds, own.kinds), cmp.Or(err, textErr)
	}
	return clean, kinds, err
}

func (r *redactor) memory(m *memory.Memory) (err error) {
	if m.Content, err = r.content("content", m.Content); err != nil {
		return err
	}
	m.Source = r.clipped(m.Source, memory.MaxSourceChars)
	for i, retirement := range m.Retirements {
		m.Retirements[i].Reason = r.text(retirement.Reason)
	}
	m.Labels, err = r.labels(m.Labels)
	return err
}

// redactImported cleans the records of a file's line, and reports whether it held a secret.
func redactImported(records memory.Records) (found bool, err error) {
	var secret redactor
	for _, m := range records.Memories {
		if m.State() == memory.Purged {
			continue
		}
		if err := secret.memory(m); err != nil {
			return false, err
		}
	}
	for i, l := range records.Links {
		records.Links[i].Reason = secret.text(l.Reason)
	}
	for i, d := range records.Decisions {
		records.Decisions[i].Context, records.Decisions[i].Reason = secret.clipped(d.Context, memory.MaxContextChars), secret.text(d.Reason)
	}
	for i, e := range records.Edits {
		labels, err := secret.labels(memory.Labels{Tags: e.Tags, Metadata: e.Metadata})
		if err != nil {
			return false, err
		}
		records.Edits[i].Tags, records.Edits[i].Metadata = labels.Tags, labels.Metadata
	}
	return len(secret.kinds) > 0, nil
}

// RedactionNote tells the caller which kinds of secret were taken out.
func RedactionNote(kinds []string) string { return "redacted: " + strings.Join(kinds, ", ") }
