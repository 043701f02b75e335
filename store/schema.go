package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// format is the version of the schema and of the records in it.
const format = 1

// schema keeps to the SQL that SQLite, D1 and tursodb all run; docs/architecture.md
// lists the rules. Each statement may be repeated, since there is no transaction around them.
var schema = []string{
	`CREATE TABLE IF NOT EXISTS memweir_head (
		one INTEGER PRIMARY KEY CHECK (one = 1), format INTEGER NOT NULL, store TEXT NOT NULL,
		seq INTEGER NOT NULL, next_id INTEGER NOT NULL, generation INTEGER NOT NULL,
		size INTEGER NOT NULL, model TEXT NOT NULL)`,

	`CREATE TABLE IF NOT EXISTS memweir_records (
		generation INTEGER NOT NULL, kind TEXT NOT NULL, id INTEGER NOT NULL, part TEXT NOT NULL,
		other_id INTEGER, pos INTEGER NOT NULL, common TEXT NOT NULL, body TEXT NOT NULL)`,
	`CREATE UNIQUE INDEX IF NOT EXISTS memweir_records_by_key ON memweir_records (generation, kind, id, part)`,
	`CREATE INDEX IF NOT EXISTS memweir_records_by_pos ON memweir_records (generation, pos)`,
	`CREATE INDEX IF NOT EXISTS memweir_records_by_other ON memweir_records (other_id) WHERE other_id IS NOT NULL`,

	`CREATE TABLE IF NOT EXISTS memweir_receipts (
		generation INTEGER NOT NULL, write_key TEXT NOT NULL, caller TEXT NOT NULL,
		request_hash TEXT NOT NULL, response TEXT NOT NULL)`,
	`CREATE UNIQUE INDEX IF NOT EXISTS memweir_receipts_by_key ON memweir_receipts (generation, write_key)`,

	`CREATE TABLE IF NOT EXISTS memweir_inbox (
		store TEXT, seq INTEGER, next_id INTEGER, generation INTEGER, size INTEGER, model TEXT,
		records TEXT, receipts TEXT)`,
	commitTrigger,
}

const commitTrigger = `CREATE TRIGGER IF NOT EXISTS memweir_commit AFTER INSERT ON memweir_inbox BEGIN
	SELECT RAISE(ABORT, 'memweir:stale_head')
		WHERE NOT EXISTS (SELECT 1 FROM memweir_head WHERE store = NEW.store AND seq + 1 = NEW.seq);
	SELECT RAISE(ABORT, 'memweir:repeated_key') FROM json_each(NEW.receipts) j
		CROSS JOIN memweir_receipts r ON r.generation = NEW.generation AND r.write_key = (j.value->>0);
	INSERT INTO memweir_receipts (generation, write_key, caller, request_hash, response)
		SELECT NEW.generation, value->>0, value->>1, value->>2, value->>3 FROM json_each(NEW.receipts);
	INSERT INTO memweir_records (generation, kind, id, part, other_id, pos, common, body)
		SELECT NEW.generation, r.value->>0, r.value->>1, r.value->>2, r.value->>3, r.value->>4, g.value->>0, r.value->>5
		FROM json_each(NEW.records) g CROSS JOIN json_each(g.value, '$[1]') r WHERE true
		ON CONFLICT (generation, kind, id, part) DO UPDATE SET pos = excluded.pos, common = excluded.common, body = excluded.body;
	UPDATE memweir_head SET seq = NEW.seq, next_id = NEW.next_id, generation = NEW.generation, size = NEW.size, model = NEW.model;
	DELETE FROM memweir_inbox;
END`

// The head row goes in last: a store exists once it is there.
const insertHead = `INSERT INTO memweir_head (one, format, store, seq, next_id, generation, size, model)
	VALUES (1, ?1, ?2, 0, 1, 0, 0, '') ON CONFLICT (one) DO NOTHING RETURNING one`

// Init creates the store unless it exists. It is safe to repeat, interrupt and
// race, and it leaves a database that holds another program's tables untouched.
func (s *Store) Init(ctx context.Context) (created bool, err error) {
	_, err = s.Head(ctx)
	if s.readOnly || !errors.Is(err, ErrMissing) && !errors.Is(err, ErrNoSchema) {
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
	for _, statement := range schema {
		// D1's statement splitter fails on a trigger that spans lines.
		if _, err := s.write(ctx, strings.Join(strings.Fields(statement), " ")); err != nil {
			return false, fmt.Errorf("create the schema: %w", err)
		}
	}
	rows, err := s.write(ctx, insertHead, format, uuid.NewString())
	return len(rows) == 1, err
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
