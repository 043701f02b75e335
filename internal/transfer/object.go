package transfer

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

	"github.com/memweir/memweir/internal/memory"
)

// An object gives out a JSON object's fields, each once, and keeps the first problem.
// A field that is missing, null or invalid gives the zero value.
type object struct {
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

// fold makes created_at, createdAt and "Created At" one name.
func fold(name string) string { return wordBreaks.Replace(strings.ToLower(name)) }

func (v value) object() *object {
	if err := cmp.Or(v.err, checkJSON(v.raw)); err != nil {
		return &object{err: err}
	}
	return parseObject("", v.raw)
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
func parseObject(path string, raw []byte) *object {
	o := &object{path: path, members: map[string]member{}}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	_, o.err = decoder.Token()
	for o.err == nil && decoder.More() {
		token, err := decoder.Token()
		var m member
		m.name, _ = token.(string)
		o.check(cmp.Or(err, decoder.Decode(&m.raw)))
		if _, twice := o.members[fold(m.name)]; twice {
			o.fail(quote(m.name), "is given twice")
		}
		o.members[fold(m.name)] = m
	}
	return o
}

// quote is the start of a file's text, safe to show in a message.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }

func (o *object) check(err error) { o.err = cmp.Or(o.err, err) }

func (o *object) fail(field, problem string, args ...any) {
	o.check(memory.Invalid(o.path+field, problem, args...))
}

func (o *object) has(field string) bool {
	raw := o.members[fold(field)].raw
	return raw != nil && string(raw) != "null"
}

func (o *object) require(fields ...string) {
	for _, field := range fields {
		if !o.has(field) {
			o.fail(field, "is missing")
		}
	}
}

// take returns nil for a field that is missing or null.
func (o *object) take(field string) (raw json.RawMessage) {
	if o.has(field) {
		raw = o.members[fold(field)].raw
	}
	delete(o.members, fold(field))
	return raw
}

// finish returns the first problem, and names the fields that nobody took: a misspelt one is often its cause.
func (o *object) finish() error {
	if len(o.members) == 0 {
		return o.err
	}
	name := o.members[slices.Min(slices.Collect(maps.Keys(o.members)))].name
	unknown := memory.Invalid(o.path+quote(name), "unknown field; rename or remove it, or keep it under a memory's metadata")
	if o.err == nil {
		return unknown
	}
	return fmt.Errorf("%w; and %w", o.err, unknown)
}

func decodeField[T any](o *object, field, want string) (value T) {
	if raw := o.take(field); raw != nil && json.Unmarshal(raw, &value) != nil {
		o.fail(field, "must be %s", want)
		return *new(T)
	}
	return value
}

func (o *object) text(field string) string { return decodeField[string](o, field, "a string") }

func (o *object) flag(field string) bool { return decodeField[bool](o, field, "true or false") }

func (o *object) boundedText(field string, most int) string {
	text := o.text(field)
	o.check(memory.CheckText(o.path+field, text, 0, most))
	return text
}

// spelling returns a string's text, or any other value's JSON.
func (o *object) spelling(field string) string {
	raw := o.take(field)
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return strings.TrimSpace(text)
}

// integer takes 7, 7.0 and "7".
func (o *object) integer(field string, least, most int64) int64 {
	text := o.spelling(field)
	if text == "" {
		return 0
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64)
	if err != nil || n < least || n > most {
		o.fail(field, "must be a whole number from %d to %d, not %s", least, most, quote(text))
		return 0
	}
	return n
}

func (o *object) id(field string) int64 { return o.integer(field, 1, memory.MaxID) }

// ends reads the two memories that a record is about.
func (o *object) ends(first, second string) (a, b int64) {
	switch a, b = o.id(first), o.id(second); {
	case a == 0:
		o.fail(first, "is missing")
	case b == 0:
		o.fail(second, "is missing")
	case a == b:
		o.fail(second, "must be another memory than %s", first)
	}
	return a, b
}

// choice returns one of the words, or else the fallback. Without a fallback the field is required.
func choice[T ~string](o *object, field string, fallback T, words ...T) T {
	text := cmp.Or(o.spelling(field), string(fallback))
	if word := T(strings.ToLower(text)); slices.Contains(words, word) {
		return word
	}
	o.fail(field, "must be one of %v, not %s", words, quote(text))
	return ""
}

// list takes a list of strings, or a string that holds such a list or words between commas.
func (o *object) list(field string) (list []string) {
	text := o.spellingOfList(field)
	if strings.HasPrefix(text, "[") {
		if json.Unmarshal([]byte(text), &list) != nil || slices.Contains(list, "") {
			o.fail(field, "must be a list of strings, none of them empty")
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

func (o *object) spellingOfList(field string) string {
	if raw := o.members[fold(field)].raw; o.has(field) && raw[0] != '[' && raw[0] != '"' {
		o.fail(field, "must be a list of strings")
	}
	return o.spelling(field)
}

// nested decodes the object that is a field or an element of one.
func nested[T any](o *object, field string, raw json.RawMessage, decode func(*object) T) (value T) {
	if raw[0] != '{' {
		o.fail(field, "must be an object")
		return value
	}
	inner := parseObject(o.path+field+".", raw)
	value = decode(inner)
	o.check(inner.finish())
	return value
}

// nestedList keeps an empty list apart from none.
func nestedList[T any](o *object, field string, decode func(*object) T) []T {
	elements := decodeField[[]json.RawMessage](o, field, "a list of objects")
	if elements == nil {
		return nil
	}
	values := make([]T, len(elements))
	for i, raw := range elements {
		values[i] = nested(o, fmt.Sprintf("%s[%d]", field, i), raw, decode)
	}
	return values
}

// labels is list for other tools' files, whose empty strings say nothing.
func (o *object) labels(field string) []string {
	var list []string
	if json.Unmarshal(o.members[fold(field)].raw, &list) != nil {
		return o.list(field)
	}
	o.take(field)
	return slices.DeleteFunc(list, memory.Blank)
}
