package service

import (
	"cmp"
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

func (r *redactor) text(text string) string {
	text, kinds := secrets.Redact(text)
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
	fields, _ := r.value(labels.Metadata.Fields()).(map[string]any)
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

func redactMemory(m *memory.Memory) error {
	var secret redactor
	content, contentErr := secret.content("content", m.Content)
	labels, labelErr := secret.labels(m.Labels)
	m.Content, m.Labels, m.Source = content, labels, secret.clipped(m.Source, memory.MaxSourceChars)
	return cmp.Or(contentErr, labelErr)
}

// RedactionNote tells the caller which kinds of secret were taken out.
func RedactionNote(kinds []string) string { return "redacted: " + strings.Join(kinds, ", ") }
