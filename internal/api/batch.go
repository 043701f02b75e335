package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// ParseBatch reads a request's entries, and holds each to the tags of BatchEntry. Its errors are ErrInvalidBatch.
func ParseBatch(raw json.RawMessage) ([]BatchEntry, error) {
	var items []json.RawMessage
	switch {
	case len(raw) > MaxBodyBytes:
		return nil, fmt.Errorf("%w: entries: has %d bytes; the limit is %d", ErrInvalidBatch, len(raw), MaxBodyBytes)
	case json.Unmarshal(raw, &items) != nil:
		return nil, fmt.Errorf(`%w: entries: must be a list, such as [{"content": "A fact"}]`, ErrInvalidBatch)
	case len(items) == 0 || len(items) > MaxBatchEntries:
		return nil, fmt.Errorf("%w: entries: must have 1 to %d entries, not %d", ErrInvalidBatch, MaxBatchEntries, len(items))
	}
	entries := make([]BatchEntry, len(items))
	for i, item := range items {
		if err := entries[i].parse(item); err != nil {
			return nil, EntryError(i, err)
		}
	}
	return entries, nil
}

// EntryError names the entry of a batch that an error is about, and makes bad input an ErrInvalidBatch.
func EntryError(index int, err error) error {
	if CodeOf(err) == BadRequest {
		return fmt.Errorf("%w: entries[%d]: %s", ErrInvalidBatch, index, err.Error())
	}
	return fmt.Errorf("entries[%d]: %w", index, err)
}

func (e *BatchEntry) parse(raw json.RawMessage) error {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil || given == nil {
		return memory.Invalid("the entry", `must be an object, such as {"content": "A fact"}`)
	}
	fields := FieldsOf(reflect.TypeFor[BatchEntry]())
	known := Each(fields, func(f Field) string { return f.Name })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name == "system_tags" {
			return memory.Invalid(name, "cannot be given; the server applies typed tags by a memory's metadata.type and project")
		} else if !slices.Contains(known, name) {
			return memory.Invalid("the entry", "has the unknown field %.64q; its fields are %s", name, strings.Join(known, ", "))
		}
	}
	for _, f := range fields {
		if err := readEntryField(f, given[f.Name], f.Of(e)); err != nil {
			return err
		}
	}
	return memory.CheckContent("content", e.Content)
}

// readEntryField takes null for a field that is not given.
func readEntryField(f Field, raw json.RawMessage, value reflect.Value) error {
	if raw == nil || string(raw) == "null" {
		if f.Required {
			return memory.Invalid(f.Name, "is required")
		}
		return nil
	}
	switch err := json.Unmarshal(raw, value.Addr().Interface()); {
	case err == nil:
		return f.Check(value)
	case f.IsJSON():
		return err
	case f.Container() == reflect.Slice:
		return memory.Invalid(f.Name, "must be a list of strings")
	}
	return memory.Invalid(f.Name, "must be a string")
}
