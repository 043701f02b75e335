package api

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// MaxMapKeyChars bounds the keys of a map in a request.
const MaxMapKeyChars = 64

// KeyPattern matches an idempotency key.
var KeyPattern = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,128}$`)

// Validate holds a pointer to the operation's request to its tags, and returns a *memory.InvalidError for the first
// fault. It fills in the defaults, except in a request that takes a key, which is hashed as it was given.
func (op *Operation) Validate(request any) error {
	keyed := op.Has(InHeader)
	for _, f := range op.Fields {
		value := f.Of(request)
		if value.IsZero() && f.Default != "" && !keyed && !op.gives(request, f.Unless) {
			if err := json.Unmarshal([]byte(f.Default), value.Addr().Interface()); err != nil {
				return fmt.Errorf("the default of %s: %w", f.Name, err)
			}
		}
		if value.IsZero() && !f.Required {
			continue
		}
		if err := f.Check(value); err != nil {
			return err
		}
	}
	return nil
}

func (op *Operation) gives(request any, name string) bool {
	return name != "" && slices.ContainsFunc(op.Fields, func(f Field) bool { return f.Name == name && !f.Of(request).IsZero() })
}

// Check holds a value that was given to the field's tags.
func (f Field) Check(value reflect.Value) error {
	switch {
	case f.In == InHeader && !KeyPattern.MatchString(value.String()):
		return memory.Invalid("idempotency_key", "must be 1 to 128 of A-Z, a-z, 0-9, '.', '_', ':' and '-'")
	case f.Element().Kind() == reflect.Uint8: // bytes are the operation's to read
		return nil
	}
	return f.check(f.Name, reflect.Indirect(value))
}

func (f Field) check(name string, value reflect.Value) error {
	switch value.Kind() {
	case reflect.String:
		return f.checkText(name, value.String())
	case reflect.Int, reflect.Int64:
		if least, most := f.Range.Ints(); !f.Range.Contains(float64(value.Int())) {
			return memory.Invalid(name, "must be from %d to %d, not %d", least, most, value.Int())
		}
	case reflect.Float64:
		if math.IsNaN(value.Float()) || !f.Range.Contains(value.Float()) {
			return memory.Invalid(name, "must be from %g to %g", f.Range.Min, f.Range.Max)
		}
	case reflect.Slice, reflect.Map:
		return f.checkEntries(name, value)
	case reflect.Struct:
		if f.IsObjectList() {
			return checkObject(name, value)
		}
	}
	return nil
}

func checkObject(name string, object reflect.Value) error {
	for _, f := range FieldsOf(object.Type()) {
		if value := object.FieldByIndex(f.index); f.Required || !value.IsZero() {
			if err := f.check(name+"."+f.Name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f Field) checkEntries(name string, list reflect.Value) error {
	switch least, most := f.Count.Ints(); {
	case list.Len() > most && least == 0:
		return memory.Invalid(name, "has %d entries; the limit is %d", list.Len(), most)
	case list.Len() > most || list.Len() < least:
		return memory.Invalid(name, "must have %d to %d entries, not %d", least, most, list.Len())
	}
	for key, entry := range list.Seq2() {
		if key.Kind() == reflect.String {
			if err := memory.CheckText(name, key.String(), 1, MaxMapKeyChars); err != nil {
				return err
			}
		}
		if f.check(name, entry) != nil { // The entry's name is made only for an error.
			return f.check(fmt.Sprintf("%s[%.64s]", name, fmt.Sprintf("%#v", key)), entry)
		}
	}
	return nil
}

func (f Field) checkText(name, text string) error {
	switch {
	case f.Form == "name" && !memory.ValidName(text):
		return memory.Invalid(name, "must be 1 to 64 of a-z, 0-9, _ and -")
	case f.Enum != nil && !slices.Contains(f.Enum, text):
		return memory.Invalid(name, "must be %s", f.Choices())
	}
	least, most := f.Chars.Ints()
	return memory.CheckText(name, text, least, min(most, MaxBodyBytes))
}
