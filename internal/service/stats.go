package service

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

func stats(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, _ api.None) (api.Stats, error) {
	s := api.Stats{
		Projects: map[string]int{}, Types: map[string]int{}, Tags: map[string]int{}, Months: map[string]int{}, Ages: map[string]int{},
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
		s.Months[m.CreatedAt.Format("2006-01")]++
		s.Ages[ageOf(now.Sub(m.CreatedAt))]++
		for _, tag := range m.Tags {
			s.Tags[tag]++
		}
	}
}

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
