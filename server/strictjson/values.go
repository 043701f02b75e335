package strictjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// A Range bounds a number or a length, inclusively.
type Range struct{ Min, Max int }

// String returns a string field of that many characters.
func (o *Object) String(name string, chars Range) string {
	return get(o, name, "", func(raw json.RawMessage) (string, error) { return decodeString(name, raw, chars) })
}

// Strings returns a field that is a list of so many strings, each of that many characters.
func (o *Object) Strings(name string, count, chars Range) []string {
	return get(o, name, nil, func(raw json.RawMessage) ([]string, error) { return decodeStrings(name, raw, count, chars) })
}

// Int returns an integer field, or the fallback. As in JSON Schema, 5.0 is an integer.
func (o *Object) Int(name string, bounds Range, fallback int) int {
	return get(o, name, fallback, func(raw json.RawMessage) (int, error) { return decodeInt(name, raw, bounds) })
}

// Ints returns a field that is a list of integers.
func (o *Object) Ints(name string, bounds Range) []int64 {
	return get(o, name, nil, func(raw json.RawMessage) (values []int64, _ error) {
		var items []json.RawMessage
		if err := decodeAs(name, raw, anArray, &items); err != nil {
			return nil, err
		}
		for i, item := range items {
			value, err := decodeInt(fmt.Sprintf("%s[%d]", name, i), item, bounds)
			if err != nil {
				return nil, err
			}
			values = append(values, int64(value))
		}
		return values, nil
	})
}

// Bool returns a field that is true or false.
func (o *Object) Bool(name string) bool {
	return get(o, name, false, func(raw json.RawMessage) (value bool, err error) {
		err = decodeAs(name, raw, aBoolean, &value)
		return value, err
	})
}

// Float returns a number field.
func (o *Object) Float(name string) float64 {
	return get(o, name, 0, func(raw json.RawMessage) (float64, error) {
		if err := expect(name, raw, aNumber); err != nil {
			return 0, err
		}
		value, err := strconv.ParseFloat(string(raw), 64)
		if err != nil {
			return 0, memory.Invalid(name, "is out of range")
		}
		return value, nil
	})
}

// Raw returns a field of any type, as it was sent.
func (o *Object) Raw(name string) json.RawMessage { return o.fields[name] }

// StringMap returns a field that is an object whose values are strings of that many characters.
func (o *Object) StringMap(name string, chars Range) map[string]string {
	return get(o, name, nil, func(raw json.RawMessage) (_ map[string]string, err error) {
		var fields map[string]json.RawMessage
		if err := decodeAs(name, raw, anObject, &fields); err != nil {
			return nil, err
		}
		texts := map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if texts[key], err = decodeString(fmt.Sprintf("%s[%.64q]", name, key), fields[key], chars); err != nil {
				return nil, err
			}
		}
		return texts, checkKeys(name, json.NewDecoder(bytes.NewReader(raw)))
	})
}

// Metadata returns a field that is an object of the caller's own keys.
func (o *Object) Metadata(name string) memory.Metadata {
	return get(o, name, memory.Metadata{}, func(raw json.RawMessage) (memory.Metadata, error) {
		return decodeMetadata(name, raw)
	})
}

func get[T any](o *Object, name string, fallback T, decode func(json.RawMessage) (T, error)) T {
	if !o.Has(name) {
		return fallback
	}
	value, err := decode(o.fields[name])
	if err != nil {
		o.Note(err)
		return fallback
	}
	return value
}

func decodeString(field string, raw json.RawMessage, chars Range) (string, error) {
	var text string
	if err := decodeAs(field, raw, aString, &text); err != nil {
		return "", err
	}
	return text, memory.CheckText(field, text, chars.Min, chars.Max)
}

func decodeStrings(field string, raw json.RawMessage, count, chars Range) (texts []string, err error) {
	var items []json.RawMessage
	if err := decodeAs(field, raw, anArray, &items); err != nil {
		return nil, err
	}
	if len(items) < count.Min || len(items) > count.Max {
		return nil, memory.Invalid(field, "must have %d to %d entries, not %d", count.Min, count.Max, len(items))
	}
	for i, item := range items {
		text, err := decodeString(fmt.Sprintf("%s[%d]", field, i), item, chars)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func decodeInt(field string, raw json.RawMessage, bounds Range) (int, error) {
	wanted := fmt.Sprintf("must be an integer from %d to %d", bounds.Min, bounds.Max)
	if kind := kindOf(raw); kind != aNumber {
		return 0, memory.Invalid(field, "%s, not %s", wanted, kind)
	}
	value, err := strconv.ParseFloat(string(raw), 64)
	if err != nil || !integral(string(raw)) || value < float64(bounds.Min) || value > float64(bounds.Max) {
		return 0, memory.Invalid(field, "%s", wanted)
	}
	return int(value), nil
}

// integral goes by a JSON number's digits, since a float rounds 5.00000000000000000001 to 5.
func integral(number string) bool {
	mantissa, power, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(number, "-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimRight(whole+fraction, "0")
	exponent, _ := strconv.Atoi(power) // 0 if there is none, and clamped if it is huge
	return significant == "" || exponent >= len(significant)-len(whole)
}

func decodeMetadata(field string, raw json.RawMessage) (memory.Metadata, error) {
	if err := expect(field, raw, anObject); err != nil {
		return memory.Metadata{}, err
	}
	metadata, err := memory.ParseMetadata(raw)
	if err != nil {
		return memory.Metadata{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return metadata, checkKeys(field, decoder)
}

// checkKeys refuses a key repeated anywhere in the decoder's next value, which would drop data unseen.
func checkKeys(field string, decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if _, nested := opening.(json.Delim); !nested {
		return err
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			if seen[key] {
				return memory.Invalid(field, "has the key %.64q more than once", key)
			}
			seen[key] = true
		}
		if err := checkKeys(field, decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// A kind is a JSON type, spelt for a message.
type kind string

const (
	anObject kind = "a JSON object"
	anArray  kind = "an array"
	aString  kind = "a string"
	aNumber  kind = "a number"
	aBoolean kind = "a boolean"
	null     kind = "null"
)

func kindOf(raw json.RawMessage) kind {
	switch raw[0] {
	case '{':
		return anObject
	case '[':
		return anArray
	case '"':
		return aString
	case 't', 'f':
		return aBoolean
	case 'n':
		return null
	}
	return aNumber
}

func expect(field string, raw json.RawMessage, want kind) error {
	if got := kindOf(raw); got != want {
		return memory.Invalid(field, "must be %s, not %s", want, got)
	}
	return nil
}

func decodeAs(field string, raw json.RawMessage, want kind, target any) error {
	if err := expect(field, raw, want); err != nil {
		return err
	}
	return json.Unmarshal(raw, target)
}
