package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A migration is the statements that take a store from one format to the next, in every generation.
//
// No transaction surrounds them, and another process's copy of one may arrive at any later time. So each
// does nothing once it has been applied, now or in any later format: what it creates has a new
// name and IF NOT EXISTS, what it drops is never created again, and a change of rows selects only
// those still in the old form, and only while memweir_head's ready is the old format.
//
// A format that only adds kinds of record, or fields, has no statement. Until a store has that
// migration it is served as it is, beside older binaries, and refuses only the records that it cannot hold.
type migration []string

// migrations[i] starts from format i+1. A new format adds one here, changes schema to match,
// raises memory.LatestFormat, and adds its fixtures to smoke/testdata/formats.
var migrations = []migration{
	{}, // to 2: attachments, and the fields of documents, images, boosts and moves
}

// PretendMigration makes the stores opened until undo is called those of a binary one format later.
// It is for tests of other packages, which must not run in parallel.
func PretendMigration(statements ...string) (undo func()) {
	before := migrations
	migrations = append(slices.Clip(before), statements)
	return func() { migrations = before }
}

// format is the version of the schema and of the records in it.
func (s *Store) format() int { return 1 + len(s.migrations) }

// versions are a head row's. While ready is behind format, a migration is under way.
type versions struct {
	Format int `json:"format"`
	Ready  int `json:"ready"`
}

// check returns why a binary with these migrations cannot serve the store.
func (v versions) check(migrations []migration) error {
	switch format := 1 + len(migrations); {
	case v.Format > format:
		return fmt.Errorf("%w (it has format %d; this one reads %d)", ErrNewerSchema, v.Format, format)
	case v.Ready < 1 || v.Ready > v.Format:
		return fmt.Errorf("%w: its head row names no valid format", ErrDamaged)
	case len(slices.Concat(migrations[v.Ready-1:]...)) > 0:
		return fmt.Errorf("%w (it has format %d; this one reads %d)", ErrOlderSchema, v.Ready, format)
	}
	return nil
}

// outdated returns the store's versions, and reports whether a migration is still to begin or to end.
func (s *Store) outdated(ctx context.Context) (_ versions, found bool, _ error) {
	row, err := s.readHead(ctx)
	if err != nil && !errors.Is(err, ErrOlderSchema) {
		return versions{}, false, err
	}
	return row.versions, row.Ready < s.format(), nil
}

const (
	// beginMigration counts as a commit, so that a write which an older binary has planned cannot land.
	beginMigration = `UPDATE memweir_head SET format = ready + 1, seq = seq + 1, since = seq + 1
		WHERE format = ready AND ready = CAST(?1 AS INTEGER)`
	endMigration = `UPDATE memweir_head SET ready = format WHERE format = ready + 1 AND ready = CAST(?1 AS INTEGER)`
)

// migrate brings the store to this binary's format, one at a time.
func (s *Store) migrate(ctx context.Context) error {
	for {
		v, found, err := s.outdated(ctx)
		if !found {
			return err
		}
		if err := s.migrateFrom(ctx, v.Ready); err != nil {
			return fmt.Errorf("migrate from format %d: %w", v.Ready, err)
		}
	}
}

func (s *Store) migrateFrom(ctx context.Context, from int) error {
	if _, err := s.retryWrite(ctx, beginMigration, from); err != nil {
		return err
	}
	if err := s.apply(ctx, s.migrations[from-1]); err != nil {
		return err
	}
	_, err := s.retryWrite(ctx, endMigration, from)
	return err
}
