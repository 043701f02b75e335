package memory

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Condition is a filter on metadata, as a tree. The zero value takes everything.
type Condition struct {
	Operator Operator
	// Field and Value belong to a comparison. A field with dots also looks inside objects.
	Field string
	Value any
	// Parts belong to AllOf, AnyOf and NoneOf.
	Parts []Condition
}

// An Operator is how a Condition joins its parts, or compares its field.
type Operator int

// The operators. A comparison with a list holds if it does for an element.
const (
	AllOf Operator = iota
	AnyOf
	NoneOf
	Equal // null is equal to an absent field
	Greater
	AtLeast
	Less
	AtMost
	Contains
	ContainsInAnyCase
)

// Matches reports whether the metadata passes.
func (c Condition) Matches(m Metadata) bool { return c.MatchesLabels(Labels{Metadata: m}) }

// MatchesLabels is Matches for a memory. A todo or an issue without a status passes both for open and for having none.
func (c Condition) MatchesLabels(l Labels) bool {
	return c.Operator == AllOf && len(c.Parts) == 0 || c.holds(l.Metadata.Fields(), l.TaskType() != "")
}

func (c Condition) holds(fields map[string]any, task bool) bool {
	holds := func(part Condition) bool { return part.holds(fields, task) }
	switch c.Operator {
	case AllOf:
		return !slices.ContainsFunc(c.Parts, func(part Condition) bool { return !holds(part) })
	case AnyOf:
		return slices.ContainsFunc(c.Parts, holds)
	case NoneOf:
		return !slices.ContainsFunc(c.Parts, holds)
	default:
		got := lookUp(fields, c.Field)
		list, _ := got.([]any)
		open := task && c.Field == "status" && asText(got) == ""
		return c.holdsFor(got) || slices.ContainsFunc(list, c.holdsFor) || open && c.holdsFor(StatusOpen)
	}
}

func (c Condition) holdsFor(got any) bool {
	switch c.Operator {
	case Equal:
		return c.equals(got)
	case Contains, ContainsInAnyCase:
		text, isText := got.(string)
		part := asText(c.Value)
		if c.Operator == ContainsInAnyCase {
			text, part = strings.ToLower(text), strings.ToLower(part)
		}
		return isText && strings.Contains(text, part) || c.equals(got)
	default:
		order, ordered := compareValues(got, c.Value)
		return ordered && (order > 0 && (c.Operator == Greater || c.Operator == AtLeast) ||
			order < 0 && (c.Operator == Less || c.Operator == AtMost) ||
			order == 0 && (c.Operator == AtLeast || c.Operator == AtMost))
	}
}

// equals also takes a user_id as UserID does, so that 7 and "7" are one user.
func (c Condition) equals(got any) bool {
	return sameValue(got, c.Value) || c.Field == "user_id" && got != nil && c.Value != nil && asText(got) == asText(c.Value)
}

func lookUp(fields map[string]any, key string) any {
	if value, found := fields[key]; found {
		return value
	}
	outer, inner, _ := strings.Cut(key, ".")
	if object, isObject := fields[outer].(map[string]any); isObject {
		return lookUp(object, inner)
	}
	return nil
}

// sameValue takes 1.0 for 1, but keeps long integers exact.
func sameValue(a, b any) bool {
	x, isNumber := a.(json.Number)
	y, bothNumbers := b.(json.Number)
	if !isNumber || !bothNumbers || !strings.ContainsAny(string(x+y), ".eE") {
		return reflect.DeepEqual(a, b)
	}
	p, errP := x.Float64()
	q, errQ := y.Float64()
	return x == y || errP == nil && errQ == nil && p == q
}

// compareValues orders numbers, times and other strings. Beside a number, a string that spells one counts as it.
func compareValues(a, b any) (order int, ordered bool) {
	x, isText := a.(string)
	y, bothTexts := b.(string)
	if !isText || !bothTexts {
		return compareNumbers(asNumber(a), asNumber(b))
	}
	if p, isTime := asTime(x); isTime {
		if q, bothTimes := asTime(y); bothTimes {
			return p.Compare(q), true
		}
	}
	return strings.Compare(x, y), true
}

// asNumber returns "" for a value that is no number and spells none.
func asNumber(value any) json.Number {
	if text, isText := value.(string); isText && json.Valid([]byte(text)) {
		value = decodeExact([]byte(text))
	}
	number, _ := value.(json.Number)
	return number
}

func compareNumbers(x, y json.Number) (order int, ordered bool) {
	if p, err := x.Int64(); err == nil {
		if q, err := y.Int64(); err == nil {
			return cmp.Compare(p, q), true
		}
	}
	p, errP := x.Float64()
	q, errQ := y.Float64()
	return cmp.Compare(p, q), errP == nil && errQ == nil
}

func asTime(text string) (_ time.Time, isTime bool) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
