package service

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// A filter tests memories against a request's.
type filter api.Filter

func checkFilter(c host.Call, f api.Filter) error {
	switch {
	case !f.To.IsZero() && f.From.After(f.To):
		return memory.Invalid("date_from", "is after date_to")
	case f.SubjectOnly && f.Subject == "" && c.Caller.Subject == "":
		return memory.Invalid("subject_only", "needs subject")
	case f.Project != "":
		return c.Projects.Check("project", f.Project)
	}
	return nil
}

// checkFiling checks the project, which may be "", and the sharing that a write gives its new memories.
func checkFiling(c host.Call, project string, sharing api.Sharing) error {
	if err := checkFilter(c, api.Filter{Project: project}); err != nil {
		return err
	}
	return checkAgreement(sharing)
}

// resolveFilter is checkFilter and then acceptance.
func resolveFilter(c host.Call, snapshot *corpus.Snapshot, f api.Filter) (accept func(*memory.Memory) bool, _ error) {
	if err := checkFilter(c, f); err != nil {
		return nil, err
	}
	return filter(f).acceptance(c.Caller, snapshot)
}

// acceptance returns the test of what the caller is shown. A metadata filter with an operator that cannot
// be read is refused, unless a memory holds those very keys: it is then a filter for them.
func (f filter) acceptance(reader memory.Caller, snapshot *corpus.Snapshot) (func(*memory.Memory) bool, error) {
	condition, err := memory.ParseCondition(f.Metadata)
	if err == nil {
		return f.accept(reader, condition), nil
	}
	literal := memory.LiteralCondition(f.Metadata)
	for m := range snapshot.All() {
		if reader.MayRead(m) && literal.Matches(m.Metadata) {
			return f.accept(reader, literal), nil
		}
	}
	return nil, err
}

// narrow returns a view that passes over most of what the filter refuses, and over nothing that it accepts.
func (f filter) narrow(reader memory.Caller, s *corpus.Snapshot) *corpus.Snapshot {
	s = s.WhereReadable(reader)
	if !f.AllStates && f.AsOf.IsZero() {
		s = s.Where(memory.FacetActive)
	}
	if f.Project != "" {
		anyOf := []memory.Facet{memory.ProjectFacet(f.Project), memory.TagUnderFacet(f.Project)}
		if f.Unfiled {
			anyOf = append(anyOf, memory.ProjectFacet(""))
		}
		s = s.Where(anyOf...)
	}
	if f.Type == api.NoType {
		s = s.Where(memory.TypeFacet(""), memory.TypeFacet(f.Type))
	} else if f.Type != "" {
		s = s.Where(memory.TypeFacet(f.Type))
	}
	if f.Author != "" {
		s = s.Where(memory.AuthorFacet(f.Author))
	}
	if f.Subject != "" && f.SubjectOnly {
		s = s.Where(memory.SubjectFacet(f.Subject))
	} else if f.Subject != "" {
		s = s.Where(memory.SubjectFacet(f.Subject), memory.SubjectFacet(""))
	}
	if len(f.TagsAny) > 0 {
		s = s.Where(api.Each(f.TagsAny, memory.TagFacet)...)
	}
	for _, tag := range f.TagsAll {
		s = s.Where(memory.TagFacet(tag))
	}
	if !f.From.IsZero() || !f.To.IsZero() {
		s = s.WhereOccurred(f.From, f.To)
	}
	return s
}

// accept takes the condition that stands for f.Metadata.
func (f filter) accept(reader memory.Caller, metadata memory.Condition) func(*memory.Memory) bool {
	return func(m *memory.Memory) bool {
		return f.inState(m) && reader.MayRead(m) && f.labelled(m) && f.dated(m) && metadata.MatchesLabels(m.Labels)
	}
}

// onlyInState narrows the test of a filter for all states to one, unless that is "".
func onlyInState(state string, accept func(*memory.Memory) bool) func(*memory.Memory) bool {
	if state == "" {
		return accept
	}
	return func(m *memory.Memory) bool { return m.State() == memory.State(state) && accept(m) }
}

// withoutSections narrows the filter's test to what can be a hit. A section can only if the filter asks for sections.
func (f filter) withoutSections(accept func(*memory.Memory) bool) func(*memory.Memory) bool {
	asked := memory.Labels{Tags: slices.Concat(f.TagsAny, f.TagsAll)}
	return func(m *memory.Memory) bool {
		return accept(m) && (!m.IsSection() || f.Type == memory.TypeSection || asked.HasTag(memory.TypedTag(memory.TypeSection, m.Project)))
	}
}

// labelled also goes by the tags that were set aside, except for those that would pass for the typed tags of m's project.
func (f *filter) labelled(m *memory.Memory) bool {
	if f.Project != "" || len(f.TagsAny)+len(f.TagsAll)+len(f.TagsNone) > 0 {
		if plain := m.WithPlainTags().Tags[len(m.Tags):]; len(plain) > 0 {
			plain = slices.DeleteFunc(plain, func(tag string) bool { return !f.AllPlainTags && strings.EqualFold(path.Dir(tag), m.Project) })
			m = new(*m)
			m.Tags = slices.Concat(m.Tags, plain)
		}
	}
	return f.filed(m) && f.tagged(m)
}

func (f *filter) inState(m *memory.Memory) bool {
	switch {
	case f.AllStates:
		return m.State() != memory.Purged && (f.AsOf.IsZero() || !m.CreatedAt.After(f.AsOf))
	case f.AsOf.IsZero():
		return m.State() == memory.Active
	}
	return m.LiveAt(f.AsOf)
}

func (f *filter) filed(m *memory.Memory) bool {
	return (f.Project == "" || inProject(m, f.Project) || f.Unfiled && m.Project == "") && (f.Type == "" || f.Type == cmp.Or(m.Type(), api.NoType)) &&
		(!f.Structured || m.Structured) && (f.Author == "" || f.Author == m.Author) && f.about(m)
}

func (f *filter) about(m *memory.Memory) bool {
	if len(m.Subjects) == 0 {
		return !f.SubjectOnly
	}
	return f.Subject == "" || slices.Contains(m.Subjects, f.Subject)
}

func inProject(m *memory.Memory, project string) bool {
	return m.Project == project || m.HasTagUnder(project)
}

func (f *filter) tagged(m *memory.Memory) bool {
	has := func(tag string) bool { return m.HasTag(tag) }
	return (len(f.TagsAny) == 0 || slices.ContainsFunc(f.TagsAny, has)) && !slices.ContainsFunc(f.TagsNone, has) &&
		!slices.ContainsFunc(f.TagsAll, func(tag string) bool { return !has(tag) })
}

func (f *filter) dated(m *memory.Memory) bool {
	return (f.From.IsZero() || !m.OccurredAt().Before(f.From)) && (f.To.IsZero() || !m.OccurredAt().After(f.To))
}
