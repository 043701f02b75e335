// Package strictjson reads request bodies as strictly as a JSON Schema would.
// Unlike encoding/json it matches names by case, and refuses null, repeated names
// and stray bytes. Lengths count code points; a lone surrogate becomes U+FFFD.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
)

// An Object is a request body. Its getters return the zero value for a field that
// is absent or wrong, and Err reports the first fault, so a decoder reads straight through.
type Object struct {
	fields map[string]json.RawMessage
	err    error
}

// Parse reads one JSON object that may have only the known fields.
func Parse(body []byte, known ...string) *Object {
	o := &Object{fields: map[string]json.RawMessage{}}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if o.err = checkSyntax(body); o.err == nil {
		o.err = o.split(body, known)
	}
	return o
}

// Err returns the first fault, as a *memory.InvalidError that names the field.
func (o *Object) Err() error { return o.err }

// Note records err, unless it is nil or a fault came before it.
func (o *Object) Note(err error) {
	if o.err == nil {
		o.err = err
	}
}

// Has reports whether the field is given.
func (o *Object) Has(name string) bool { return o.fields[name] != nil }

// Require records a fault for a missing field.
func (o *Object) Require(names ...string) {
	for _, name := range names {
		if !o.Has(name) {
			o.Note(memory.Invalid(name, "is required"))
		}
	}
}

func checkSyntax(body []byte) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return memory.Invalid("body", "is empty; it must be a JSON object")
	}
	if !utf8.Valid(body) {
		return memory.Invalid("body", "is not valid UTF-8; send JSON in that encoding")
	}
	var value json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &value)); ok {
		return memory.Invalid("body", "is not valid JSON at byte %d: %v", syntax.Offset, syntax)
	}
	return expect("body", value, anObject)
}

func (o *Object) split(body []byte, known []string) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		token, err := decoder.Token()
		var value json.RawMessage
		if err := errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		name, _ := token.(string)
		if len(known) == 0 {
			return memory.Invalid("body", "has the unknown field %.64q; it takes none", name)
		}
		if !slices.Contains(known, name) {
			return memory.Invalid("body", "has the unknown field %.64q; its fields are %s", name, strings.Join(known, ", "))
		}
		if o.Has(name) {
			return memory.Invalid(name, "is given more than once")
		}
		o.fields[name] = value
	}
	return nil
}
