package store

import (
	"context"
	"time"
)

// A Generation is an earlier content of the store, which a replace or its undoing displaced.
type Generation struct {
	Number       int64
	DisplacedAt  time.Time
	DisplacedSeq int64 // the commit that displaced it
	ByUndo       bool
	Killed       bool // the sweep has begun to delete it

	size  int64
	model string
}

const selectGenerations = `SELECT generation, displaced_at, displaced_seq, by_undo, state <> 'kept' AS killed, size, model
	FROM memweir_generations ORDER BY displaced_seq DESC`

// Generations returns the displaced generations that still have rows, the last displaced first.
func (s *Store) Generations(ctx context.Context) ([]Generation, error) {
	rows, err := s.retryRead(ctx, s.brief(), selectGenerations)
	if err != nil {
		return nil, err
	}
	return scanRows(rows, func(g *Generation) []any {
		return []any{&g.Number, &g.DisplacedAt, &g.DisplacedSeq, &g.ByUndo, &g.Killed, &g.size, &g.model}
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
	rows, err := s.retryRead(ctx, s.brief(), selectImports)
	if err != nil {
		return nil, err
	}
	return scanRows(rows, func(i *ImportStatus) []any { return []any{&i.Fence, &i.Strategy, &i.StartedAt, &i.State} })
}
