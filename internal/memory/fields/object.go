// Package fields reads a JSON object from an imported file. It takes each spelling of a name or
// a value that has one meaning, and its errors name the field and are fit to show to a user.
package fields

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Object gives out a JSON object's fields, each once, and keeps the first problem.
// A field that is missing, null or invalid gives the zero value.
type Object struct {
	path    string            // before its fields' names in messages
	members map[string]member // by folded name
	err     error
}

type member struct {
	name string
	raw  json.RawMessage
}

var (
	wordBreaks = strings.NewReplacer("_", "", "-", "", " ", "")
	// escapes matches a surrogate pair, half of one, or an escaped backslash.
	escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..|\\\\`)
)

// Fold makes created_at, createdAt and "Created At" one name.
func Fold(name string) string { return wordBreaks.Replace(strings.ToLower(name)) }

// Parse reads a JSON object. Anything else gives an Object without fields, whose Err says why.
func Parse(raw []byte) *Object {
	if err := checkJSON(raw); err != nil {
		return &Object{err: err}
	}
	return parseObject("", raw)
}

// checkJSON also refuses what encoding/json would silently turn into U+FFFD.
func checkJSON(raw []byte) error {
	switch {
	case !utf8.Valid(raw):
		return errors.New("it is not valid UTF-8; save the file as UTF-8")
	case !json.Valid(raw):
		return fmt.Errorf("it is not valid JSON: %w", json.Unmarshal(raw, new(json.RawMessage)))
	case raw[0] != '{':
		return errors.New(`it must be a JSON object, such as {"content": "A fact"}`)
	}
	for _, escape := range escapes.FindAll(raw, -1) {
		if len(escape) == len(`\ud800`) {
			return fmt.Errorf("%s is half of a character", escape)
		}
	}
	return nil
}

// parseObject takes a valid JSON object.
func parseObject(path string, raw []byte) *Object {
	o := &Object{path: path, members: map[string]member{}}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, o.err = decoder.Token()
	for o.err == nil && decoder.More() {
		token, err := decoder.Token()
		var m member
		if m.name, _ = token.(string); err == nil {
			err = decoder.Decode(&m.raw)
		}
		o.Check(err)
		if _, twice := o.members[Fold(m.name)]; twice {
			o.Fail(Quote(m.name), "is given twice")
		}
		o.members[Fold(m.name)] = m
	}
	return o
}

// Quote is the start of a file's text, safe to show in a message.
func Quote(text string) string { return fmt.Sprintf("%.60q", text) }

// Err returns the first problem so far.
func (o *Object) Err() error { return o.err }

// Check notes a problem, unless it is nil or there was one before it.
func (o *Object) Check(err error) { o.err = cmp.Or(o.err, err) }

// Fail notes a problem that reads "field: problem".
func (o *Object) Fail(field, problem string, args ...any) {
	o.Check(fmt.Errorf("%s: %s", o.path+field, fmt.Sprintf(problem, args...)))
}

// Raw returns a field's JSON without taking it, or nil if it is missing.
func (o *Object) Raw(field string) json.RawMessage { return o.members[Fold(field)].raw }

// Copy returns an Object with the fields not yet taken, and no problem.
func (o *Object) Copy() *Object { return &Object{path: o.path, members: maps.Clone(o.members)} }

// EachLeft visits the fields not yet taken, as the file names them, in the order of their folded names.
func (o *Object) EachLeft(visit func(name string, raw json.RawMessage)) {
	for _, key := range slices.Sorted(maps.Keys(o.members)) {
		visit(o.members[key].name, o.members[key].raw)
	}
}

// Has reports whether the field is there and not null.
func (o *Object) Has(field string) bool {
	raw := o.Raw(field)
	return raw != nil && string(raw) != "null"
}

// Require notes a problem for a field that is missing or null.
func (o *Object) Require(fields ...string) {
	for _, field := range fields {
		if !o.Has(field) {
			o.Fail(field, "is missing")
		}
	}
}

// Take removes a field and returns its JSON, or nil if it is missing or null.
func (o *Object) Take(field string) (raw json.RawMessage) {
	if o.Has(field) {
		raw = o.Raw(field)
	}
	delete(o.members, Fold(field))
	return raw
}

// Finish returns the first problem, and names the fields that nobody took: a misspelt one is often its cause.
func (o *Object) Finish() error {
	if len(o.members) == 0 {
		return o.err
	}
	name := o.members[slices.Min(slices.Collect(maps.Keys(o.members)))].name
	unknown := fmt.Errorf("%s: unknown field; rename or remove it, or keep it under a memory's metadata", o.path+Quote(name))
	if o.err == nil {
		return unknown
	}
	return fmt.Errorf("%w; and %w", o.err, unknown)
}

// Decode takes a field as encoding/json reads it. want ends the problem "must be ...".
func Decode[T any](o *Object, field, want string) (value T) {
	if raw := o.Take(field); raw != nil && json.Unmarshal(raw, &value) != nil {
		o.Fail(field, "must be %s", want)
		return *new(T)
	}
	return value
}

// Text takes a string.
func (o *Object) Text(field string) string { return Decode[string](o, field, "a string") }

// Flag takes true or false.
func (o *Object) Flag(field string) bool { return Decode[bool](o, field, "true or false") }

// Spelling returns a string's text, or any other value's JSON.
func (o *Object) Spelling(field string) string {
	raw := o.Take(field)
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return strings.TrimSpace(text)
}

// Integer takes 7, 7.0 and "7".
func (o *Object) Integer(field string, least, most int64) int64 {
	text := o.Spelling(field)
	if text == "" {
		return 0
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64)
	if err != nil || n < least || n > most {
		o.Fail(field, "must be a whole number from %d to %d, not %s", least, most, Quote(text))
		return 0
	}
	return n
}

// Choice returns one of the words, or else the fallback. Without a fallback the field is required.
func Choice[T ~string](o *Object, field string, fallback T, words ...T) T {
	text := cmp.Or(o.Spelling(field), string(fallback))
	if word := T(strings.ToLower(text)); slices.Contains(words, word) {
		return word
	}
	o.Fail(field, "must be one of %v, not %s", words, Quote(text))
	return ""
}

// List takes a list of strings, or a string that holds such a list or words between commas.
func (o *Object) List(field string) (list []string) {
	text := o.spellingOfList(field)
	if strings.HasPrefix(text, "[") {
		if json.Unmarshal([]byte(text), &list) != nil || slices.Contains(list, "") {
			o.Fail(field, "must be a list of strings, none of them empty")
		}
		return append([]string(nil), list...)
	}
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word != "" {
			list = append(list, word)
		}
	}
	return list
}

func (o *Object) spellingOfList(field string) string {
	if raw := o.Raw(field); o.Has(field) && raw[0] != '[' && raw[0] != '"' {
		o.Fail(field, "must be a list of strings")
	}
	return o.Spelling(field)
}

// Nested decodes the object that is a field or an element of one.
func Nested[T any](o *Object, field string, raw json.RawMessage, decode func(*Object) T) (value T) {
	if raw[0] != '{' {
		o.Fail(field, "must be an object")
		return value
	}
	inner := parseObject(o.path+field+".", raw)
	value = decode(inner)
	o.Check(inner.Finish())
	return value
}

// NestedList decodes a list of objects. It returns nil only if there is no list.
func NestedList[T any](o *Object, field string, decode func(*Object) T) []T {
	elements := Decode[[]json.RawMessage](o, field, "a list of objects")
	if elements == nil {
		return nil
	}
	values := make([]T, len(elements))
	for i, raw := range elements {
		values[i] = Nested(o, fmt.Sprintf("%s[%d]", field, i), raw, decode)
	}
	return values
}
