package apiv2

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
)

func parseQuery(raw string, known []string) (url.Values, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, malformed(raw)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, memory.Invalid("query", "has the unknown parameter %.64q; this route takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return values, nil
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

// readParameter reads a parameter as the JSON that it stands for. A list is a repeated parameter.
func readParameter(given []string, f api.Field, value reflect.Value) error {
	switch {
	case given == nil && f.Required && f.Enum != nil:
		return memory.Invalid(f.Name, "is required: %s", f.Choices())
	case given == nil:
		return nil
	case len(given) > 1 && (f.Container() != reflect.Slice || f.IsJSON()):
		return memory.Invalid(f.Name, "is given more than once")
	case slices.ContainsFunc(given, func(text string) bool { return !utf8.ValidString(text) }):
		return memory.Invalid(f.Name, "is not valid UTF-8")
	}
	parsed, err := parseParameter(given, f)
	if err != nil {
		return err
	}
	text, err := memory.EncodeJSON(map[string]any{f.Name: parsed})
	if err != nil {
		return memory.Invalid(f.Name, "is not valid JSON")
	}
	o := strictjson.Parse(text, f.Name)
	read(o, f, value)
	return o.Err()
}

func parseParameter(given []string, f api.Field) (any, error) {
	switch text, kind := given[0], f.Element().Kind(); {
	case f.IsJSON():
		return json.RawMessage(cmp.Or(text, " ")), nil
	case f.Container() == reflect.Slice && f.IsID():
		return parseIDs(given, f)
	case f.Container() == reflect.Slice:
		return given, nil
	case kind == reflect.Bool:
		if value, err := strconv.ParseBool(text); err == nil {
			return value, nil
		}
		return nil, memory.Invalid(f.Name, "must be true or false")
	case kind == reflect.Int || kind == reflect.Int64:
		if value, err := strconv.Atoi(text); err == nil {
			return value, nil
		}
		least, most := f.Range.Ints()
		return nil, memory.Invalid(f.Name, "must be an integer from %d to %d", least, most)
	case kind == reflect.Float64:
		if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value, nil
		}
		return nil, memory.Invalid(f.Name, "must be a number")
	}
	return given[0], nil
}

// parseIDs also takes several in one parameter, with commas between them.
func parseIDs(given []string, f api.Field) (ids []int64, _ error) {
	for text := range strings.SplitSeq(strings.Join(given, ","), ",") {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, memory.Invalid(f.Name, "must be ids of memories, such as 7,12")
		}
		ids = append(ids, id)
	}
	return ids, nil
}
