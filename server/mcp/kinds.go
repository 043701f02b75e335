package mcp

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// A kind is a type of argument. Its schema names one plain type, since some clients refuse a union,
// but read also takes the value as text, which is how many clients send it.
type kind struct {
	schema object
	read   func(field string, raw json.RawMessage) (any, error)
}

var (
	textList = object{"type": "array", "items": object{"type": "string"}}

	aText      = kind{object{"type": "string"}, readText}
	aFlag      = kind{object{"type": "boolean"}, readFlag}
	aNumber    = kind{object{"type": "number"}, readNumber}
	anID       = kind{object{"type": "integer"}, readID}
	anObject   = kind{object{"type": "object"}, readObject}
	someHints  = kind{object{"type": "object"}, readHints}
	someNames  = kind{textList, readNames}
	someTexts  = kind{textList, readTexts}
	anInstant  = aDate(readInstant)
	aPageLimit = anInteger(1, 1000)
)

// unquote returns the text in a JSON string, or else the JSON itself, without surrounding space.
func unquote(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return strings.TrimSpace(text)
}

// readText takes a number as its digits: some clients turn a query such as 8080 into one.
func readText(field string, raw json.RawMessage) (any, error) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text, nil
	}
	if json.Unmarshal(raw, new(json.Number)) == nil {
		return string(raw), nil
	}
	return nil, memory.Invalid(field, "must be a string")
}

func readFlag(field string, raw json.RawMessage) (any, error) {
	value, err := strconv.ParseBool(unquote(raw))
	if err != nil {
		return nil, memory.Invalid(field, "must be true or false")
	}
	return value, nil
}

func readNumber(field string, raw json.RawMessage) (any, error) {
	value, err := strconv.ParseFloat(unquote(raw), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil, memory.Invalid(field, "must be a number")
	}
	return value, nil
}

// wholeNumber reads 7 and 7.0.
func wholeNumber(text string, least, most int64) (int64, bool) {
	whole, fraction, _ := strings.Cut(text, ".")
	value, err := strconv.ParseInt(whole, 10, 64)
	return value, err == nil && strings.Trim(fraction, "0") == "" && least <= value && value <= most
}

func anInteger(least, most int64) kind {
	return kind{object{"type": "integer"}, func(field string, raw json.RawMessage) (any, error) {
		if value, ok := wholeNumber(unquote(raw), least, most); ok {
			return value, nil
		}
		return nil, memory.Invalid(field, "must be an integer from %d to %d", least, most)
	}}
}

func readID(field string, raw json.RawMessage) (any, error) {
	text := unquote(raw)
	if strings.HasPrefix(text, "[#") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if id, ok := wholeNumber(strings.TrimPrefix(text, "#"), 1, memory.MaxID); ok {
		return id, nil
	}
	return nil, memory.Invalid(field, "must be one memory's id, such as 7")
}

func oneOf[T ~string](choices ...T) kind {
	return kind{object{"type": "string", "enum": choices}, func(field string, raw json.RawMessage) (any, error) {
		if choice := strings.ToLower(unquote(raw)); slices.Contains(choices, T(choice)) {
			return choice, nil
		}
		return nil, memory.Invalid(field, "must be one of %v", choices)
	}}
}

func aDate(parse func(text string, now time.Time) (time.Time, error)) kind {
	return kind{object{"type": "string"}, func(field string, raw json.RawMessage) (any, error) {
		at, err := parse(unquote(raw), time.Now())
		if err != nil {
			return nil, memory.Invalid(field, "%v", err)
		}
		return at, nil
	}}
}

// withMonths takes 3m for three months, as memora's tools do.
func withMonths(parse func(string, time.Time) (time.Time, error)) func(string, time.Time) (time.Time, error) {
	return func(text string, now time.Time) (time.Time, error) {
		if count, found := strings.CutSuffix(strings.ToLower(strings.TrimSpace(text)), "m"); found && strings.Trim(count, "0123456789 ") == "" {
			text = count + "mo"
		}
		return parse(text, now)
	}
}

func readInstant(text string, _ time.Time) (time.Time, error) { return dates.Instant(text) }

func readObject(field string, raw json.RawMessage) (any, error) {
	metadata, err := memory.ParseMetadata([]byte(unquote(raw)))
	if invalid, ok := errors.AsType[*memory.InvalidError](err); ok {
		return nil, memory.Invalid(field, "%s", strings.TrimPrefix(invalid.Message, invalid.Field+": "))
	}
	return metadata, err
}

func readHints(field string, raw json.RawMessage) (any, error) {
	var hints service.Hints
	if json.Unmarshal([]byte(unquote(raw)), &hints) != nil {
		return nil, memory.Invalid(field, "must be an object of strings")
	}
	return hints, nil
}

// readTexts takes text that is not a JSON list as one entry, whatever commas it has.
func readTexts(field string, raw json.RawMessage) (any, error) {
	return readList(field, raw, func(text string) []string { return []string{text} })
}

func readNames(field string, raw json.RawMessage) (any, error) {
	return readList(field, raw, func(text string) []string {
		names := strings.Split(text, ",")
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == "" })
	})
}

func readList(field string, raw json.RawMessage, split func(string) []string) (any, error) {
	text, list := unquote(raw), []string{}
	switch {
	case strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil:
		return list, nil
	case raw[0] == '"' && !meantAsList(text):
		return split(text), nil
	}
	return nil, memory.Invalid(field, `must be a list of strings, such as ["a", "b"]`)
}

// meantAsList tells a faulty list from prose that starts with a bracket, such as "[draft] ...".
func meantAsList(text string) bool {
	rest, opened := strings.CutPrefix(text, "[")
	return opened && (json.Valid([]byte(text)) || strings.IndexAny(strings.TrimSpace(rest), `"'`) == 0)
}
