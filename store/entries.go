package store

import (
	"context"
	"errors"
	"strings"
	"time"
)

// An Entry is a row beside the generations, such as a token. No import, export, replace or undo touches it.
type Entry struct {
	ID string
	// Seq grows with each write to the entry's list. It is 0 for one that is not stored yet.
	Seq int64
	// ExpiresAt is when a sweep may remove it, or zero for never.
	ExpiresAt time.Time
	Body      string
}

// entriesTable is made by the first write of an entry, so that a store which has none needs no migration.
// It is one statement, so that no kill leaves it without an index.
const entriesTable = `CREATE TABLE IF NOT EXISTS memweir_entries (
	list TEXT NOT NULL, id TEXT NOT NULL, seq INTEGER NOT NULL, expires_at INTEGER NOT NULL, body TEXT NOT NULL,
	UNIQUE (list, id), UNIQUE (list, seq))`

// A write also matches a row that has its body already, so that it can be sent again after a lost reply.
const (
	nextEntrySeq = `coalesce((SELECT max(seq) FROM memweir_entries WHERE list = ?1), 0) + 1`
	insertEntry  = `INSERT INTO memweir_entries (list, id, seq, expires_at, body) SELECT ?1, ?2, ` + nextEntrySeq + `, CAST(?3 AS INTEGER), ?4
		WHERE CAST(?5 AS INTEGER) = 0 OR (SELECT count(*) FROM memweir_entries WHERE list = ?1 AND id <> ?2) < CAST(?5 AS INTEGER)
		ON CONFLICT (list, id) DO UPDATE SET body = excluded.body WHERE body = excluded.body RETURNING seq`
	updateEntry = `UPDATE memweir_entries SET seq = ` + nextEntrySeq + `, expires_at = CAST(?3 AS INTEGER), body = ?4
		WHERE list = ?1 AND id = ?2 AND (seq = CAST(?5 AS INTEGER) OR body = ?4) RETURNING seq`
	selectEntries = `SELECT id, seq, expires_at, body FROM memweir_entries WHERE list = ?1 AND `
	// The last row of a list stays, so that its seq never goes back.
	sweepEntries = `DELETE FROM memweir_entries WHERE list = ?1 AND expires_at BETWEEN 1 AND CAST(?2 AS INTEGER)
		AND seq < (SELECT max(seq) FROM memweir_entries WHERE list = ?1)`
)

// The errors of a write of an entry.
var (
	ErrEntryChanged = classed(ErrRefused, "the entry has changed since it was read")
	ErrListFull     = classed(ErrRefused, "the list has no room for another entry")
)

// LacksEntries reports whether an engine's error, as an Observer gets it, only says that no entry has been written yet.
func LacksEntries(err error) bool {
	return err != nil && strings.Contains(err.Error(), "no such table") && strings.Contains(err.Error(), "memweir_entries")
}

// AddEntry stores an entry under a new id, unless the list has most entries already; 0 is no limit. It returns the entry's Seq.
func (s *Store) AddEntry(ctx context.Context, list string, e Entry, most int) (int64, error) {
	seq, err := s.writeEntry(ctx, insertEntry, list, e, int64(most), ErrListFull)
	if !errors.Is(err, ErrNoSchema) {
		return seq, err
	}
	if _, err := s.Head(ctx); err != nil {
		return 0, err
	}
	if err := s.apply(ctx, []string{entriesTable}); err != nil {
		return 0, err
	}
	return s.writeEntry(ctx, insertEntry, list, e, int64(most), ErrListFull)
}

// ReplaceEntry stores the entry if its Seq is still the stored one, and returns the new Seq. Of two racing writes, one gets ErrEntryChanged.
func (s *Store) ReplaceEntry(ctx context.Context, list string, e Entry) (int64, error) {
	return s.writeEntry(ctx, updateEntry, list, e, e.Seq, ErrEntryChanged)
}

func (s *Store) writeEntry(ctx context.Context, sql, list string, e Entry, condition int64, unmet error) (seq int64, _ error) {
	rows, err := s.requestRetries().run(ctx, func(ctx context.Context) ([][]string, error) {
		return s.write(ctx, sql, list, e.ID, max(0, e.ExpiresAt.UnixMilli()), e.Body, condition)
	})
	switch {
	case err != nil:
		return 0, err
	case len(rows) == 0:
		return 0, unmet
	}
	err = scanRow(rows[0], &seq)
	return seq, err
}

// Entry returns one entry, whose Seq is 0 if there is none.
func (s *Store) Entry(ctx context.Context, list, id string) (Entry, error) {
	entries, err := s.readEntries(ctx, `id = ?2`, list, id)
	if len(entries) == 0 {
		return Entry{}, err
	}
	return entries[0], nil
}

// EntriesFrom returns the first entries whose Seq is at least from, in that order.
func (s *Store) EntriesFrom(ctx context.Context, list string, from int64, limit int) ([]Entry, error) {
	return s.readEntries(ctx, `seq >= CAST(?2 AS INTEGER) ORDER BY seq LIMIT CAST(?3 AS INTEGER)`, list, from, limit)
}

// EntriesBefore returns the last entries whose id sorts before that one, the last first.
func (s *Store) EntriesBefore(ctx context.Context, list, id string, limit int) ([]Entry, error) {
	return s.readEntries(ctx, `id < ?2 ORDER BY id DESC LIMIT CAST(?3 AS INTEGER)`, list, id, limit)
}

func (s *Store) readEntries(ctx context.Context, condition string, args ...any) ([]Entry, error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), selectEntries+condition, args...)
	if errors.Is(err, ErrNoSchema) { // A store has no entries until the first is written.
		_, err = s.Head(ctx)
	}
	if err != nil {
		return nil, err
	}
	entries, err := scanRows(rows, func(e *Entry) []any { return []any{&e.ID, &e.Seq, &e.ExpiresAt, &e.Body} })
	for i, e := range entries {
		if e.ExpiresAt.UnixMilli() == 0 {
			entries[i].ExpiresAt = time.Time{}
		}
	}
	return entries, err
}

// SweepEntries removes the entries of a list that have expired by then.
func (s *Store) SweepEntries(ctx context.Context, list string, now time.Time) error {
	if _, err := s.retryWrite(ctx, sweepEntries, list, now.UnixMilli()); !errors.Is(err, ErrNoSchema) {
		return err
	}
	return nil
}
