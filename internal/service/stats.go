package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

func stats(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, _ api.None) (api.Stats, error) {
	s := api.Stats{
		Projects: map[string]int{}, Types: map[string]int{}, Tags: map[string]int{}, Authors: map[string]int{},
		Months: map[string]int{}, Ages: map[string]int{},
		Store: c.Name, Unscored: snapshot.CountUnscored(c.Caller), Model: snapshot.Head().Model,
	}
	now := time.Now()
	for m := range snapshot.All() {
		switch {
		case !c.Caller.MayRead(m):
		case !m.IsRoot():
			count(&s, m, now)
		case m.State() == memory.Active:
			s.Documents++
		}
	}
	for pair := range snapshot.Conflicts() {
		if c.Caller.MayRead(pair.New) && c.Caller.MayRead(pair.Old) {
			s.Conflicts++
		}
	}
	if c.Caller.Role != memory.RoleAdmin {
		return s, nil
	}
	imports, err := c.DB.Imports(ctx)
	s.Imports = api.Each(imports, func(status store.ImportStatus) api.ImportStatus { return api.ImportStatus(status) })
	return s, c.Unavailable(ctx, err)
}

func count(s *api.Stats, m *memory.Memory, now time.Time) {
	switch m.State() {
	case memory.Superseded:
		s.Superseded++
	case memory.Purged:
		s.Purged++
	case memory.Deleted:
		if s.Deleted++; m.Expired() {
			s.Expired++
		}
	case memory.Active:
		if s.Active++; m.StaleWarning(now) != "" {
			s.Stale++
		}
		s.Projects[m.Project]++
		s.Types[m.Type()]++
		s.Authors[m.Author]++
		s.Months[monthOf(m)]++
		s.Ages[ageOf(now.Sub(m.CreatedAt))]++
		for _, tag := range m.Tags {
			s.Tags[tag]++
		}
	}
}

// countedAs returns the test of whether an active memory is in one count of the stats, such as "stale" or "tags:ops".
// A filter differs: its project also goes by tags, its tags match in any letter case, and its dates are those of events.
func countedAs(snapshot *corpus.Snapshot, count string) (func(*memory.Memory) bool, error) {
	now := time.Now()
	switch group, key, _ := strings.Cut(count, ":"); group {
	case "":
		return func(*memory.Memory) bool { return true }, nil
	case "stale":
		return func(m *memory.Memory) bool { return m.StaleWarning(now) != "" }, nil
	case "unscored":
		unscored := idSet(slices.Collect(snapshot.Unscored()))
		return func(m *memory.Memory) bool { return unscored[m.ID] }, nil
	case "projects":
		return func(m *memory.Memory) bool { return m.Project == key }, nil
	case "types":
		return func(m *memory.Memory) bool { return m.Type() == key }, nil
	case "tags":
		return func(m *memory.Memory) bool { return slices.Contains(m.Tags, key) }, nil
	case "authors":
		return func(m *memory.Memory) bool { return m.Author == key }, nil
	case "months":
		return func(m *memory.Memory) bool { return monthOf(m) == key }, nil
	case "ages":
		return func(m *memory.Memory) bool { return ageOf(now.Sub(m.CreatedAt)) == key }, nil
	}
	return nil, memory.Invalid("counted", "must be stale or unscored, or one of projects, types, tags, authors, months and ages with a colon and a key")
}

func monthOf(m *memory.Memory) string { return m.CreatedAt.Format("2006-01") }

func ageOf(age time.Duration) string {
	switch days := age.Hours() / 24; {
	case days < 1:
		return "day"
	case days < 7:
		return "week"
	case days < 30:
		return "month"
	case days < 365:
		return "year"
	}
	return "older"
}
