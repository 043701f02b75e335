package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// The head row goes in last: a store exists once it is there.
const insertHead = `INSERT INTO memweir_head (one, format, ready, store, seq, next_id, generation, since, size, model)
	SELECT 1, ?1, ?1, ?2, 0, 1, 0, 0, 0, '' WHERE NOT EXISTS (SELECT 1 FROM memweir_records) ON CONFLICT (one) DO NOTHING RETURNING one`

// Init creates the store, migrates one of an older format, or restores lost triggers. It is safe to
// repeat, interrupt and race, and it leaves a database that holds another program's tables untouched.
func (s *Store) Init(ctx context.Context) (created bool, err error) {
	if s.readOnly {
		_, err = s.Head(ctx)
		return false, err
	}
	if err = s.migrate(ctx); err == nil {
		return false, s.restoreTriggers(ctx)
	}
	if !errors.Is(err, ErrMissing) && !errors.Is(err, ErrNoSchema) {
		return false, err
	}
	if errors.Is(err, ErrNoSchema) {
		if err := s.checkNotForeign(ctx); err != nil {
			return false, err
		}
	}
	if creator, ok := s.conn.(Creator); ok {
		if err := creator.Create(ctx); err != nil {
			return false, err
		}
	}
	if err := s.apply(ctx, schema); err != nil {
		return false, fmt.Errorf("create the schema: %w", err)
	}
	rows, err := s.retryWrite(ctx, insertHead, s.format(), uuid.NewString())
	if err != nil || len(rows) == 1 {
		return err == nil, err
	}
	if _, err = s.Head(ctx); errors.Is(err, ErrNoSchema) {
		err = fmt.Errorf("%w: it has records, but no head row; restore a backup into a new one", ErrDamaged)
	}
	return false, err
}

func (s *Store) restoreTriggers(ctx context.Context) error {
	triggers := []string{commitTrigger, stageTrigger}
	rows, err := s.retryRead(ctx, s.requestRetries(), `SELECT name FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'memweir%'`)
	if err != nil || len(rows) >= len(triggers) {
		return err
	}
	return s.apply(ctx, triggers)
}

func (s *Store) apply(ctx context.Context, statements []string) error {
	for _, statement := range statements {
		// D1's statement splitter fails on a trigger that spans lines.
		if _, err := s.retryWrite(ctx, strings.Join(strings.Fields(statement), " ")); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) checkNotForeign(ctx context.Context) error {
	rows, err := s.read(ctx, `SELECT name FROM sqlite_master WHERE type IN ('table', 'view')`)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if !oursOrTheEngines(row[0]) {
			return fmt.Errorf("%w: it has a table %q; give memweir an empty one", ErrForeign, row[0])
		}
	}
	return nil
}

func oursOrTheEngines(table string) bool {
	for _, prefix := range []string{"memweir_", "sqlite_", "_cf_", "libsql_", "_litestream_", "__turso_", "turso_"} {
		if strings.HasPrefix(table, prefix) {
			return true
		}
	}
	return false
}
