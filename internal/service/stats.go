package service

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// Stats count the memories that the caller may read. The maps count the active ones; "" is none.
type Stats struct {
	Active     int `json:"active"`
	Superseded int `json:"superseded"`
	Deleted    int `json:"deleted"`
	Expired    int `json:"expired"` // among the deleted
	Purged     int `json:"purged"`
	Stale      int `json:"stale"`
	Unscored   int `json:"unscored"`
	Conflicts  int `json:"conflicts"`

	Projects map[string]int `json:"projects"`
	Types    map[string]int `json:"types"`
	Tags     map[string]int `json:"tags"`
	Months   map[string]int `json:"months"` // of creation, as 2026-12, in UTC
	Ages     map[string]int `json:"ages"`   // under a day, week, month or year, or older

	Model string `json:"embedding_model"`
	// Imports are the last ones, for an admin.
	Imports []store.ImportStatus `json:"imports,omitempty"`
}

// Stats counts a store.
func (s *Service) Stats(ctx context.Context, caller memory.Caller, storeName string) (Stats, error) {
	return read(ctx, s, caller, storeName, nil, func(st *openStore, snapshot *corpus.Snapshot) (stats Stats, err error) {
		stats = Stats{Projects: map[string]int{}, Types: map[string]int{}, Tags: map[string]int{}, Months: map[string]int{}, Ages: map[string]int{},
			Unscored: countUnscored(snapshot, caller), Model: snapshot.Head().Model}
		now := time.Now()
		for m := range snapshot.All() {
			if caller.MayRead(m) {
				stats.count(m, now)
			}
		}
		for c := range snapshot.Conflicts() {
			if caller.MayRead(c.New) && caller.MayRead(c.Old) {
				stats.Conflicts++
			}
		}
		if caller.Role == memory.RoleAdmin {
			if stats.Imports, err = st.store.Imports(ctx); err != nil {
				return Stats{}, unavailable(ctx, st, err)
			}
		}
		return stats, nil
	})
}

func (s *Stats) count(m *memory.Memory, now time.Time) {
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
