package store

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	// StaleImportAge is how old an import without a lease must be for the sweep to kill it.
	StaleImportAge = 10 * time.Minute
	// UndoWindow is how long a displaced generation is kept.
	UndoWindow = 7 * 24 * time.Hour

	deleteBatch = "2000"
)

// Swept counts what a sweep removed. Rows leaves out any whose deletion got no answer.
type Swept struct {
	Imports     int `json:"imports"`
	Generations int `json:"generations"`
	Rows        int `json:"rows"`
}

const (
	staleImport       = `state = 'open' AND expires_at <= ` + now + ` AND started_at + CAST(?1 AS INTEGER) <= ` + now
	expiredGeneration = `state = 'kept' AND displaced_at + CAST(?2 AS INTEGER) <= ` + now

	selectSweepable = `SELECT 'import' AS what, fence, generation FROM memweir_imports WHERE state = 'killed' OR ` + staleImport + `
		UNION ALL SELECT 'generation', 0, generation FROM memweir_generations WHERE state = 'killed' OR ` + expiredGeneration
)

// A sweepPlan is the statements that remove one thing. Each takes the import's
// fence or the generation's number as ?1, and tests for itself what it relies on.
type sweepPlan struct {
	kill    string // ?2 is the least age; returns a row if the thing is dead
	deletes []string
	finish  string
}

var (
	sweepImport = sweepPlan{
		kill: `UPDATE memweir_imports SET state = 'killed' WHERE fence = CAST(?1 AS INTEGER) AND (state = 'killed' OR
			state = 'open' AND expires_at <= ` + now + ` AND started_at + CAST(?2 AS INTEGER) <= ` + now + `) RETURNING fence`,
		deletes: []string{`DELETE FROM memweir_records WHERE rowid IN (SELECT r.rowid FROM memweir_imports i
			CROSS JOIN memweir_records r ON r.generation = i.generation AND r.fence = i.fence
			WHERE i.fence = CAST(?1 AS INTEGER) AND i.state = 'killed' LIMIT ` + deleteBatch + `) RETURNING generation`},
		finish: `UPDATE memweir_imports SET state = 'swept' WHERE fence = CAST(?1 AS INTEGER) AND state = 'killed'`,
	}
	sweepGeneration = sweepPlan{
		kill: `UPDATE memweir_generations SET state = 'killed' WHERE generation = CAST(?1 AS INTEGER)
			AND (state = 'killed' OR ` + expiredGeneration + `) RETURNING generation`,
		deletes: []string{deleteOfKilledGeneration("memweir_records"), deleteOfKilledGeneration("memweir_receipts")},
		finish:  `DELETE FROM memweir_generations WHERE generation = CAST(?1 AS INTEGER) AND state = 'killed'`,
	}
)

func deleteOfKilledGeneration(table string) string {
	return `DELETE FROM ` + table + ` WHERE rowid IN (SELECT r.rowid FROM memweir_generations g
		CROSS JOIN ` + table + ` r ON r.generation = g.generation
		WHERE g.generation = CAST(?1 AS INTEGER) AND g.state = 'killed' LIMIT ` + deleteBatch + `) RETURNING generation`
}

// Sweep removes the rows of dead imports and of generations past their undo window.
// It first kills, and deletes only what is killed, so it is safe to race and to
// interrupt. With nothing to do it is one read.
func (s *Store) Sweep(ctx context.Context, importAge, undoWindow time.Duration) (swept Swept, err error) {
	if s.readOnly {
		return swept, ErrReadOnly
	}
	defer func() { s.observer.Swept(swept, err) }()
	rows, err := s.retryRead(ctx, s.requestRetries(), selectSweepable, importAge.Milliseconds(), undoWindow.Milliseconds())
	for _, row := range rows {
		var what string
		var fence, generation int64
		if err := scanRow(row, &what, &fence, &generation); err != nil {
			return swept, err
		}
		if what == "import" {
			err = s.sweep(ctx, sweepImport, fence, importAge, &swept.Imports, &swept.Rows)
		} else {
			err = s.sweep(ctx, sweepGeneration, generation, undoWindow, &swept.Generations, &swept.Rows)
		}
		if err != nil {
			return swept, fmt.Errorf("sweep a dead %s: %w", what, asNotApplied(err))
		}
	}
	return swept, err
}

func (s *Store) sweep(ctx context.Context, plan sweepPlan, number int64, age time.Duration, things, rows *int) error {
	dead, err := s.retryWrite(ctx, plan.kill, number, age.Milliseconds())
	if err != nil || len(dead) == 0 {
		return err
	}
	for _, statement := range plan.deletes {
		if err := s.deleteAll(ctx, rows, statement, number); err != nil {
			return err
		}
	}
	if _, err = s.retryWrite(ctx, plan.finish, number); err == nil {
		*things++
	}
	return err
}

// deleteAll repeats a bounded deletion until it finds nothing, and adds to the count.
func (s *Store) deleteAll(ctx context.Context, count *int, statement string, args ...any) error {
	for {
		deleted, err := s.retryWrite(ctx, statement, args...)
		if *count += len(deleted); err != nil || len(deleted) == 0 {
			return err
		}
	}
}

// deleteOtherVectors walks up the ids, so that no batch reads the kept vectors again.
const deleteOtherVectors = `DELETE FROM memweir_records WHERE rowid IN (SELECT r.rowid FROM memweir_head h
	CROSS JOIN memweir_records r ON r.generation = h.generation AND r.kind = 'vector' AND r.id >= CAST(?3 AS INTEGER)
	WHERE h.generation = CAST(?1 AS INTEGER) AND h.model = ?2 AND r.part <> ?2 ORDER BY r.id LIMIT ` + deleteBatch + `) RETURNING id`

// DropOtherVectors deletes the vectors that are not of head's model, for as long as that is the store's.
func (s *Store) DropOtherVectors(ctx context.Context, head Head) error {
	for from := int64(0); ; {
		rows, err := s.retryWrite(ctx, deleteOtherVectors, head.Generation, head.Model, from)
		if err != nil || len(rows) == 0 {
			return asNotApplied(err)
		}
		ids, err := scanRows(rows, func(id *int64) []any { return []any{id} })
		if err != nil {
			return err
		}
		from = slices.Max(ids)
	}
}
