package memory

import (
	"cmp"
	"strings"
	"time"
	"unicode"
)

// A Facet is something that a memory has or is, by which an index finds it without reading it.
type Facet string

// The facets that have no value.
const (
	FacetActive   Facet = "active"
	FacetPurged   Facet = "purged"
	FacetBoosted  Facet = "boosted"
	FacetDeadEnd  Facet = "dead end"
	FacetTodo     Facet = "todo"
	FacetTurn     Facet = "turn"
	FacetNoTurn   Facet = "no turn"
	FacetFragment Facet = "in a document"
	FacetShared   Facet = "several subjects"
)

// ProjectFacet is that of the memories filed under a project, or with "" under none.
func ProjectFacet(project string) Facet { return Facet("project " + project) }

// TagFacet is that of the memories with a tag, in any letter case, also among their plain tags.
func TagFacet(tag string) Facet { return Facet("tag " + foldCase(tag)) }

// TagUnderFacet is that of the memories for which HasTagUnder holds, also with their plain tags.
func TagUnderFacet(project string) Facet { return Facet("under " + foldCase(project)) }

// TypeFacet is that of a type, or with "" of plain facts.
func TypeFacet(typ string) Facet { return Facet("type " + typ) }

// AuthorFacet is that of what one caller wrote.
func AuthorFacet(author string) Facet { return Facet("author " + author) }

// SubjectFacet is that of the memories about a subject, or with "" about nobody.
func SubjectFacet(subject string) Facet { return Facet("subject " + subject) }

// ReaderFacet is that of the memories that name an agent in their access, or with Everyone of those open to all.
func ReaderFacet(agent string) Facet { return Facet("reader " + agent) }

// These stand for all days before the year 0, and after 9999.
const (
	FacetFirstDay Facet = "day -"
	FacetLastDay  Facet = "day later"
)

// DayFacet is that of the memories that occurred on t's day in UTC. Those of later days sort after it.
func DayFacet(t time.Time) Facet {
	switch t = t.UTC(); {
	case t.Year() < 0:
		return FacetFirstDay
	case t.Year() > 9999:
		return FacetLastDay
	}
	return Facet("day " + t.Format(time.DateOnly))
}

// Facets returns all that the memory has, some of them more than once.
func (m *Memory) Facets() []Facet {
	facets := append(make([]Facet, 0, 16), ProjectFacet(m.Project), TypeFacet(m.Type()), AuthorFacet(m.Author), DayFacet(m.OccurredAt()))
	add := func(facet Facet, has bool) {
		if has {
			facets = append(facets, facet)
		}
	}
	add(FacetActive, m.State() == Active)
	add(FacetPurged, m.State() == Purged)
	add(FacetBoosted, m.Boost > 0)
	add(FacetDeadEnd, m.IsDeadEnd())
	add(FacetTodo, m.TaskType() == TypeTodo)
	add(FacetTurn, m.IsTurn())
	add(FacetNoTurn, !m.IsTurn())
	add(FacetFragment, m.Document != "")
	add(FacetShared, len(m.Subjects) > 1)
	add(SubjectFacet(""), len(m.Subjects) == 0)
	for _, subject := range m.Subjects {
		facets = append(facets, SubjectFacet(subject))
	}
	for _, agent := range m.audience() {
		facets = append(facets, ReaderFacet(agent))
	}
	for _, tag := range m.WithPlainTags().Tags {
		first, _, _ := strings.Cut(tag, "/")
		facets = append(facets, TagFacet(tag), TagUnderFacet(first))
	}
	return facets
}

// ReadableFacets is MayRead for an index: the caller may read exactly the memories that
// have a facet of each list in allOf, and none of noneOf.
func (c Caller) ReadableFacets() (allOf [][]Facet, noneOf []Facet) {
	if c.Role != RoleAdmin {
		allOf = append(allOf, []Facet{ReaderFacet(Everyone), ReaderFacet(cmp.Or(c.Agent, Everyone))})
	}
	if c.Subject != "" {
		allOf, noneOf = append(allOf, []Facet{SubjectFacet(c.Subject), SubjectFacet("")}), []Facet{FacetShared, FacetPurged}
	}
	return allOf, noneOf
}

// foldCase gives the same for all texts that strings.EqualFold takes as equal.
func foldCase(text string) string {
	return strings.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, text)
}
