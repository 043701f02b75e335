package store

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

const published = `(r.fence = 0 OR EXISTS (SELECT 1 FROM memweir_imports i WHERE i.fence = r.fence AND i.state = 'published'))`

const selectHistory = `SELECT ` + recordColumns + ` FROM json_each(?2) j CROSS JOIN memweir_records r
		ON r.generation = CAST(?1 AS INTEGER) AND r.kind = 'decision' AND r.id = j.value WHERE ` + published + `
	UNION ALL SELECT ` + recordColumns + ` FROM json_each(?2) j CROSS JOIN memweir_records r
		ON r.other_id = j.value AND r.other_id IS NOT NULL WHERE +r.generation = CAST(?1 AS INTEGER) AND ` + published

// Decisions returns the decisions about any of the memories, oldest first.
func (s *Store) Decisions(ctx context.Context, head Head, ids []int64) ([]memory.Decision, error) {
	const idsAtOnce = 100
	var found decoder
	seen := map[string]bool{}
	for ids := range slices.Chunk(ids, idsAtOnce) {
		var e encoder
		rows, err := s.retryRead(ctx, s.brief(), selectHistory, head.Generation, e.json(ids))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if len(row) > 2 && seen[row[2]] {
				continue
			}
			if err := found.add(row); err != nil {
				return nil, err
			}
			seen[row[2]] = true
		}
	}
	slices.SortFunc(found.Decisions, compareDecisions)
	return found.Decisions, nil
}
