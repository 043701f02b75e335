package service

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// NoType as a filter's Type takes the plain facts.
const NoType = "none"

// A Filter narrows a search or a list. The zero value takes every active memory.
type Filter struct {
	// Project takes the memories in it, or tagged with it.
	Project string
	Type    string

	TagsAny, TagsAll, TagsNone []string
	// Metadata takes the memories that have each of its fields, or a list that holds
	// it. A key with dots also looks inside objects, and null means absent.
	Metadata memory.Metadata
	// From and To bound created_at, both included. Zero is no bound.
	From, To time.Time
	// Subject takes the memories about that subject, and those about none.
	Subject string
	// AllStates adds superseded and deleted memories.
	AllStates bool
	// AsOf, unless zero, takes what was live then instead. Labels are still the present ones.
	AsOf time.Time
}

func (f Filter) check(st *openStore) error {
	switch {
	case !f.To.IsZero() && f.From.After(f.To):
		return memory.Invalid("date_from", "is after date_to")
	case max(len(f.TagsAny), len(f.TagsAll), len(f.TagsNone)) > memory.MaxTags:
		return memory.Invalid("tags", "a filter takes at most %d", memory.MaxTags)
	case f.Project != "":
		return st.projects.Check("project", f.Project)
	}
	return nil
}

// accept returns the test of what the caller is shown.
func (f Filter) accept(caller memory.Caller) func(*memory.Memory) bool {
	wanted := f.Metadata.Fields()
	return func(m *memory.Memory) bool {
		return f.inState(m) && caller.MayRead(m) && f.filed(m) && f.tagged(m) && f.dated(m) &&
			(len(wanted) == 0 || hasFields(m.Metadata.Fields(), wanted))
	}
}

func (f *Filter) inState(m *memory.Memory) bool {
	switch {
	case f.AllStates:
		return m.State() != memory.Purged && (f.AsOf.IsZero() || !m.CreatedAt.After(f.AsOf))
	case f.AsOf.IsZero():
		return m.State() == memory.Active
	}
	return m.LiveAt(f.AsOf)
}

func (f *Filter) filed(m *memory.Memory) bool {
	return (f.Project == "" || m.InProject(f.Project)) && (f.Type == "" || f.Type == cmp.Or(m.Type(), NoType)) &&
		(f.Subject == "" || len(m.Subjects) == 0 || slices.Contains(m.Subjects, f.Subject))
}

func (f *Filter) tagged(m *memory.Memory) bool {
	has := func(tag string) bool { return slices.Contains(m.Tags, tag) }
	return (len(f.TagsAny) == 0 || slices.ContainsFunc(f.TagsAny, has)) && !slices.ContainsFunc(f.TagsNone, has) &&
		!slices.ContainsFunc(f.TagsAll, func(tag string) bool { return !has(tag) })
}

func (f *Filter) dated(m *memory.Memory) bool {
	return (f.From.IsZero() || !m.CreatedAt.Before(f.From)) && (f.To.IsZero() || !m.CreatedAt.After(f.To))
}

func hasFields(fields, wanted map[string]any) bool {
	for key, want := range wanted {
		got := lookUp(fields, key)
		list, _ := got.([]any)
		if !sameValue(got, want) && !slices.ContainsFunc(list, func(element any) bool { return sameValue(element, want) }) {
			return false
		}
	}
	return true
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
