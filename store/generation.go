package store

import (
	"context"
	"time"
)

// A Generation is an earlier content of the store, which a replace or its undoing displaced.
type Generation struct {
	Number      int64
	DisplacedAt time.Time
	ByUndo      bool
	Killed      bool // the sweep has begun to delete it

	size  int64
	model string
}

const selectGenerations = `SELECT generation, displaced_at, by_undo, state <> 'kept' AS killed, size, model
	FROM memweir_generations ORDER BY displaced_seq DESC`

// Generations returns the displaced generations that still have rows, the last displaced first.
func (s *Store) Generations(ctx context.Context) ([]Generation, error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), selectGenerations)
	if err != nil {
		return nil, err
	}
	return scanRows(rows, func(g *Generation) []any {
		return []any{&g.Number, &g.DisplacedAt, &g.ByUndo, &g.Killed, &g.size, &g.model}
	})
}

// An ImportStatus is one import, past or present.
type ImportStatus struct {
	Fence     int64     `json:"fence"`
	Strategy  string    `json:"strategy"`
	StartedAt time.Time `json:"started_at"`
	// State is running, stalled (its lease has expired), published, killed or swept.
	State string `json:"state"`
}

const selectImports = `SELECT fence, strategy, started_at,
		iif(state = 'open', iif(expires_at > ` + now + `, 'running', 'stalled'), state) AS status
	FROM memweir_imports WHERE generation >= 0 AND (state IN ('open', 'killed') OR fence + 20 > (SELECT max(fence) FROM memweir_imports))
	ORDER BY fence DESC`

// Imports returns the last imports and all that are unfinished or unswept, newest first.
func (s *Store) Imports(ctx context.Context) ([]ImportStatus, error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), selectImports)
	if err != nil {
		return nil, err
	}
	return scanRows(rows, func(i *ImportStatus) []any { return []any{&i.Fence, &i.Strategy, &i.StartedAt, &i.State} })
}

const selectLaterWrite = `SELECT 1 AS found FROM memweir_records WHERE generation = CAST(?1 AS INTEGER) AND fence = 0 AND kind NOT IN ('vector', 'bookmark')
	UNION ALL SELECT 1 FROM memweir_imports WHERE generation = CAST(?1 AS INTEGER) AND top > base AND strategy <> 'replace' LIMIT 1`

// WrittenTo reports whether head's generation holds more than the replace that made it, and vectors.
func (s *Store) WrittenTo(ctx context.Context, head Head) (bool, error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), selectLaterWrite, head.Generation)
	return len(rows) > 0, err
}
