package service

import (
	"cmp"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// NoType as a filter's Type takes the plain facts.
const NoType = "none"

// A Filter narrows a search or a list. The zero value takes every active memory.
type Filter struct {
	// Project takes the memories in it, or tagged with it.
	Project string
	Type    string

	// Tags match in any letter case.
	TagsAny, TagsAll, TagsNone []string
	// Metadata takes the memories that have each of its fields, or a list that holds
	// it. A key with dots also looks inside objects, and null means absent. It may use the operators of memory.ParseCondition.
	Metadata memory.Metadata
	// From and To bound when a thing occurred, which is created_at unless its metadata says otherwise, both included. Zero is no bound.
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

// resolve returns the test of what the caller is shown. A metadata filter with an operator that cannot
// be read is refused, unless a memory holds those very keys: it is then a filter for them.
func (f Filter) resolve(snapshot *corpus.Snapshot, caller memory.Caller) (accept func(*memory.Memory) bool, _ error) {
	condition, err := memory.ParseCondition(f.Metadata)
	if err == nil {
		return f.accept(caller, condition), nil
	}
	literal := memory.LiteralCondition(f.Metadata)
	for m := range snapshot.All() {
		if caller.MayRead(m) && literal.Matches(m.Metadata) {
			return f.accept(caller, literal), nil
		}
	}
	return nil, err
}

// accept takes the condition that stands for f.Metadata.
func (f Filter) accept(caller memory.Caller, metadata memory.Condition) func(*memory.Memory) bool {
	return func(m *memory.Memory) bool {
		return f.inState(m) && caller.MayRead(m) && f.filed(m) && f.tagged(m) && f.dated(m) && metadata.Matches(m.Metadata)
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
	return (f.Project == "" || f.inProject(m)) && (f.Type == "" || f.Type == cmp.Or(m.Type(), NoType)) &&
		(f.Subject == "" || len(m.Subjects) == 0 || slices.Contains(m.Subjects, f.Subject))
}

func (f *Filter) inProject(m *memory.Memory) bool {
	return m.Project == f.Project || m.HasTagUnder(f.Project)
}

func (f *Filter) tagged(m *memory.Memory) bool {
	has := func(tag string) bool { return m.HasTag(tag) }
	return (len(f.TagsAny) == 0 || slices.ContainsFunc(f.TagsAny, has)) && !slices.ContainsFunc(f.TagsNone, has) &&
		!slices.ContainsFunc(f.TagsAll, func(tag string) bool { return !has(tag) })
}

func (f *Filter) dated(m *memory.Memory) bool {
	return (f.From.IsZero() || !m.OccurredAt().Before(f.From)) && (f.To.IsZero() || !m.OccurredAt().After(f.To))
}
