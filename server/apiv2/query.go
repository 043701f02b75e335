package apiv2

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
)

// A query is a query string with the getters of a strictjson.Object. A list is a repeated parameter.
type query struct {
	values url.Values
	err    error // the first fault
}

func parseQuery(raw string, known []string) (*query, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, malformed(raw)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, memory.Invalid("query", "has the unknown parameter %.64q; this route takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return &query{values: values}, nil
}

func malformed(raw string) error {
	for pair := range strings.SplitSeq(raw, "&") {
		if _, err := url.ParseQuery(pair); err != nil {
			name, _, _ := strings.Cut(pair, "=")
			return memory.Invalid("query", "the parameter %.64q is malformed; send %% as %%25 and ; as %%3B", name)
		}
	}
	return memory.Invalid("query", "has too many parameters")
}

func (q *query) Note(err error) { q.err = cmp.Or(q.err, err) }

func (q *query) Has(name string) bool { return q.values.Has(name) }

func (q *query) String(name string, chars strictjson.Range) string {
	if len(q.values[name]) > 1 {
		q.Note(memory.Invalid(name, "is given more than once"))
	}
	if q.Has(name) {
		q.Note(memory.CheckText(name, q.values.Get(name), chars.Min, chars.Max))
	}
	return q.values.Get(name)
}

// Strings ignores the count, which the limit on headers bounds.
func (q *query) Strings(name string, _, chars strictjson.Range) []string {
	for _, text := range q.values[name] {
		q.Note(memory.CheckText(name, text, chars.Min, chars.Max))
	}
	return q.values[name]
}

func (q *query) Int(name string, bounds strictjson.Range, fallback int) int {
	if !q.Has(name) {
		return fallback
	}
	value, err := strconv.Atoi(q.String(name, anyText))
	if err != nil || value < bounds.Min || value > bounds.Max {
		q.Note(memory.Invalid(name, "must be an integer from %d to %d", bounds.Min, bounds.Max))
	}
	return value
}

func (q *query) Float(name string) *float64 {
	if !q.Has(name) {
		return nil
	}
	value, err := strconv.ParseFloat(q.String(name, anyText), 64)
	if err != nil {
		q.Note(memory.Invalid(name, "must be a number"))
	}
	return &value
}

func (q *query) Bool(name string) bool {
	if !q.Has(name) {
		return false
	}
	value, err := strconv.ParseBool(q.String(name, anyText))
	if err != nil {
		q.Note(memory.Invalid(name, "must be true or false"))
	}
	return value
}

func (q *query) Metadata(name string) memory.Metadata {
	o := q.asObject(name)
	defer func() { q.Note(o.Err()) }()
	return o.Metadata(name)
}

func (q *query) StringMap(name string, chars strictjson.Range) map[string]string {
	o := q.asObject(name)
	defer func() { q.Note(o.Err()) }()
	return o.StringMap(name, chars)
}

// JSON returns a parameter that is any JSON value, or nil.
func (q *query) JSON(name string) json.RawMessage {
	if !q.Has(name) {
		return nil
	}
	text := json.RawMessage(q.String(name, anyText))
	if !json.Valid(text) {
		q.Note(memory.Invalid(name, "is not valid JSON"))
		return nil
	}
	return text
}

// asObject makes a parameter that holds JSON the one field of an object.
func (q *query) asObject(name string) *strictjson.Object {
	if value := q.JSON(name); value != nil {
		return strictjson.Parse([]byte(`{"`+name+`":`+string(value)+`}`), name)
	}
	return strictjson.Parse([]byte("{}"))
}
