package store

import (
	"context"
	"fmt"
)

// tableChecks each count the rows that break one invariant.
var tableChecks = []struct{ problem, count string }{
	{"unpublished imports have visible rows", `SELECT count(*) FROM memweir_imports WHERE state <> 'published' AND top <> 0`},
	{"staged rows belong to no import that could hold them", `SELECT count(*) FROM memweir_records r WHERE r.fence <> 0 AND NOT EXISTS (
		SELECT 1 FROM memweir_imports i WHERE i.fence = r.fence AND i.generation = r.generation
			AND i.state <> 'swept' AND (i.state <> 'published' OR i.base + r.pos <= i.top))`},
	{"committed rows lie outside every generation", `SELECT count(*) FROM memweir_records r WHERE r.fence = 0
		AND NOT EXISTS (SELECT 1 FROM memweir_head h WHERE h.generation = r.generation AND r.pos <= h.size)
		AND NOT EXISTS (SELECT 1 FROM memweir_generations g WHERE g.generation = r.generation AND r.pos <= g.size)`},
	{"import leases are live beside another", `SELECT max(count(*) - 1, 0) FROM memweir_imports WHERE ` + leaseIsLive},
	{"displaced generations are also the present one", `SELECT count(*) FROM memweir_generations g JOIN memweir_head h ON h.generation = g.generation`},
	{"changes were left half applied", `SELECT (SELECT count(*) FROM memweir_inbox) + (SELECT count(*) FROM memweir_staging)`},
}

// Check reads the whole store and returns each way in which it breaks an
// invariant. It writes nothing, and others may write meanwhile.
func (s *Store) Check(ctx context.Context) (problems []string, err error) {
	head, records, err := s.Dump(ctx, true)
	if err != nil {
		return nil, err
	}
	problems = records.Problems()
	if needs := (Head{}).Holding(records); needs.NextID > head.NextID {
		problems = append(problems, fmt.Sprintf("the next id is %d, but memory %d exists", head.NextID, needs.NextID-1))
	}
	for _, check := range tableChecks {
		rows, err := s.retryRead(ctx, s.longWorkRetries(), `SELECT (`+check.count+`) AS broken`)
		if err != nil {
			return nil, err
		}
		if len(rows) != 1 || len(rows[0]) != 1 {
			return nil, errMalformedRow
		}
		if rows[0][0] != "0" {
			problems = append(problems, rows[0][0]+" "+check.problem)
		}
	}
	return problems, nil
}
