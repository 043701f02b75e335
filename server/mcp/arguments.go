package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// parseArguments returns the arguments that are given. It takes null and "" for no
// value, as models send them for arguments that they do not mean to use.
func (t tool) parseArguments(raw json.RawMessage) (given map[string]json.RawMessage, _ error) {
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, memory.Invalid("arguments", "must be a JSON object")
	}
	known := api.Each(t.params, func(p param) string { return p.name })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, memory.Invalid("arguments", "%.64q is unknown; this tool takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
		if text := string(given[name]); text == "null" || text == `""` && !t.params[i].required {
			delete(given, name)
		}
	}
	return given, nil
}

// decode fills a pointer to the handler's arguments.
func (t tool) decode(given map[string]json.RawMessage, arguments any) error {
	for _, p := range t.params {
		raw, isGiven := given[p.name]
		if !isGiven && p.required {
			return memory.Invalid(p.name, "is required")
		} else if !isGiven {
			continue
		}
		f := t.fieldOf(p)
		value, err := readValue(f, raw, p.entries)
		if err != nil {
			return err
		}
		f.Set(f.Of(arguments), value)
	}
	return nil
}

// readValue also takes any value as text, which is how many clients send it.
func readValue(f api.Field, raw json.RawMessage, entries entries) (any, error) {
	switch text, element := unquote(raw), f.Element(); {
	case f.Type == reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(text), nil
	case f.Container() == reflect.Map:
		return readHints(f, text)
	case f.Container() == reflect.Slice && f.IsID():
		return readIDs(f, text)
	case f.Container() == reflect.Slice:
		return readList(f, raw, entries)
	case f.IsID():
		return readID(f, text)
	case element == reflect.TypeFor[memory.Metadata]():
		return readObject(f, text)
	case element == reflect.TypeFor[time.Time]():
		return f.ParseTime(withMonths(text))
	case element.Kind() == reflect.String:
		return readText(f, raw)
	case element.Kind() == reflect.Bool:
		if value, err := strconv.ParseBool(text); err == nil {
			return value, nil
		}
		return nil, memory.Invalid(f.Name, "must be true or false")
	case element.Kind() == reflect.Float64:
		if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value, f.Check(reflect.ValueOf(value))
		}
		return nil, memory.Invalid(f.Name, "must be a number")
	default:
		least, most := f.Range.Ints()
		if value, ok := wholeNumber(text, int64(least), int64(most)); ok {
			return value, nil
		}
		return nil, memory.Invalid(f.Name, "must be an integer from %d to %d", least, most)
	}
}

// unquote returns the text in a JSON string, or else the JSON itself, without surrounding space.
func unquote(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return strings.TrimSpace(text)
}

// readText takes a choice in any letter case, and a number as its digits: some clients turn a query such as 8080 into one.
func readText(f api.Field, raw json.RawMessage) (text string, _ error) {
	switch choice := strings.ToLower(unquote(raw)); {
	case slices.Contains(f.Enum, choice):
		return choice, nil
	case f.Enum != nil:
		return "", memory.Invalid(f.Name, "must be one of %v", f.Enum)
	case json.Unmarshal(raw, &text) == nil:
		return text, nil
	case json.Unmarshal(raw, new(json.Number)) == nil:
		return string(raw), nil
	}
	return "", memory.Invalid(f.Name, "must be a string")
}

// wholeNumber reads 7 and 7.0.
func wholeNumber(text string, least, most int64) (int64, bool) {
	whole, fraction, _ := strings.Cut(text, ".")
	value, err := strconv.ParseInt(whole, 10, 64)
	return value, err == nil && strings.Trim(fraction, "0") == "" && least <= value && value <= most
}

// readID also takes #7 and [#7].
func readID(f api.Field, text string) (int64, error) {
	if strings.HasPrefix(text, "[#") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if id, ok := wholeNumber(strings.TrimPrefix(text, "#"), 1, memory.MaxID); ok {
		return id, nil
	}
	return 0, memory.Invalid(f.Name, "must be one memory's id, such as 7")
}

func readIDs(f api.Field, text string) (ids []int64, _ error) {
	var items []json.RawMessage
	if strings.HasPrefix(text, "#") { // as a text names them
		for _, name := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
			items = append(items, json.RawMessage(name))
		}
	} else if json.Unmarshal([]byte(text), &items) != nil {
		return nil, memory.Invalid(f.Name, "must be a list of ids, such as [7, 12]")
	}
	for _, item := range items {
		id, err := readID(f, unquote(item))
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// withMonths takes 3m for three months, as memora's tools do.
func withMonths(text string) string {
	if count, found := strings.CutSuffix(strings.ToLower(text), "m"); found && strings.Trim(count, "0123456789 ") == "" {
		return count + "mo"
	}
	return text
}

func readObject(f api.Field, text string) (memory.Metadata, error) {
	metadata, err := memory.ParseMetadata([]byte(text))
	if invalid, ok := errors.AsType[*memory.InvalidError](err); ok {
		return metadata, memory.Invalid(f.Name, "%s", strings.TrimPrefix(invalid.Message, invalid.Field+": "))
	}
	return metadata, err
}

func readHints(f api.Field, text string) (hints map[string]string, _ error) {
	if json.Unmarshal([]byte(text), &hints) != nil {
		return nil, memory.Invalid(f.Name, "must be an object of strings")
	}
	return hints, nil
}

// readList takes a JSON list, or a text: one sentence, or names with commas between them.
func readList(f api.Field, raw json.RawMessage, entries entries) ([]string, error) {
	text, list := unquote(raw), []string{}
	switch {
	case strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil:
		if entries != soughtNames {
			return list, nil
		}
	case raw[0] != '"' || meantAsList(text):
		return nil, memory.Invalid(f.Name, `must be a list of strings, such as ["a", "b"]`)
	case entries == sentences:
		return []string{text}, nil
	default:
		list = api.Each(strings.Split(text, ","), strings.TrimSpace)
	}
	return slices.DeleteFunc(list, func(entry string) bool { return entry == "" }), nil
}

// meantAsList tells a faulty list from prose that starts with a bracket, such as "[draft] ...".
func meantAsList(text string) bool {
	rest, opened := strings.CutPrefix(text, "[")
	return opened && (json.Valid([]byte(text)) || strings.IndexAny(strings.TrimSpace(rest), `"'`) == 0)
}
