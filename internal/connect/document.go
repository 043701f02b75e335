package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A syntax edits the text of one file format. A path holds keys, and positions in lists.
type syntax interface {
	decode(text string) (map[string]any, error)
	// set is given a path whose parents are objects or absent, or the position after a list's end.
	set(text string, path []string, value any) (string, error)
	// remove is given a path that exists.
	remove(text string, path []string) (string, error)
}

// fields are an object whose keys keep their order.
type fields []field

type field struct {
	key   string
	value any
}

func (f fields) MarshalJSON() ([]byte, error) {
	members := make([]string, len(f))
	for i, member := range f {
		members[i] = compactJSON(member.key) + ":" + compactJSON(member.value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func compactJSON(value any) string { return indentedJSON(value, "", "") }

func indentedJSON(value any, prefix, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // strings, and lists and objects of them
	return strings.TrimSuffix(out.String(), "\n")
}

// plain returns a value as it is after decoding.
func plain(value any) (decoded any) {
	_ = decodeJSON(compactJSON(value), &decoded)
	return decoded
}

func decodeJSON(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// A document is a file being edited. After its first error, edits do nothing.
type document struct {
	syntax syntax
	text   string
	values map[string]any
	err    error
}

func newDocument(s syntax, text string) *document {
	values, err := s.decode(text)
	return &document{s, text, values, err}
}

func (d *document) get(path []string) any {
	var value any = d.values
	for _, key := range path {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = object[key]
		}
	}
	return value
}

// merge sets the fields, and keeps any others that the object has.
func (d *document) merge(path []string, value any) {
	object, isObject := value.(fields)
	if !isObject || d.get(path) == nil {
		d.set(path, value)
		return
	}
	for _, f := range object {
		d.merge(child(path, f.key), f.value)
	}
}

func (d *document) set(path []string, value any) {
	d.checkParents(path)
	if d.err != nil || reflect.DeepEqual(d.get(path), plain(value)) {
		return
	}
	text, err := d.syntax.set(d.text, path, value)
	d.accept(text, err, path, func() bool { return reflect.DeepEqual(d.get(path), plain(value)) })
}

func (d *document) checkParents(path []string) {
	for i := 1; i < len(path) && d.err == nil; i++ {
		parent := d.get(path[:i])
		_, isObject := parent.(map[string]any)
		_, isList := parent.([]any)
		if _, err := strconv.Atoi(path[i]); parent != nil && !isObject && (!isList || err != nil) {
			d.err = fmt.Errorf("%s must be an object", strings.Join(path[:i], "."))
		}
	}
}

func (d *document) remove(path []string) {
	if d.err == nil && d.get(path) != nil {
		text, err := d.syntax.remove(d.text, path)
		d.accept(text, err, path, func() bool { return true })
	}
}

// accept takes an edit only if the result can be read and says what was meant.
func (d *document) accept(text string, err error, path []string, worked func() bool) {
	if err == nil {
		if *d = *newDocument(d.syntax, text); d.err != nil || !worked() {
			err = errors.New("it is written in a form that memweir cannot edit")
		}
	}
	if err != nil {
		d.err = fmt.Errorf("%s: %w", strings.Join(path, "."), err)
	}
}

func child(path []string, key any) []string { return append(slices.Clone(path), fmt.Sprint(key)) }

// nested wraps a value in an object for each key.
func nested(keys []string, value any) any {
	for _, key := range slices.Backward(keys) {
		value = fields{{key, value}}
	}
	return value
}
