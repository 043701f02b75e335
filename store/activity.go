package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	transientPrefix = "~transient:"
	// transientAge is long because a receipt may be the Mark of a snapshot file, which is rebuilt without it.
	transientAge = 30 * 24 * time.Hour

	overduePerStatement = 500

	// deleteOverdue takes the generation ?1, the ids ?2 and a time ?3 in seconds. It tests each
	// row itself, since a commit may have prolonged a session, or purged it, after the caller looked.
	deleteOverdue = `DELETE FROM memweir_records WHERE rowid IN (SELECT r.rowid FROM json_each(?2) j
		CROSS JOIN memweir_records m ON m.generation = CAST(?1 AS INTEGER) AND m.kind = 'memory' AND m.id = CAST(j.value AS INTEGER)
		CROSS JOIN memweir_records r ON r.generation = m.generation AND r.kind IN ('memory', 'state') AND r.id = m.id
		WHERE unixepoch(m.body->>'expires_at') <= CAST(?3 AS INTEGER)) RETURNING id`

	deleteTransientReceipts = `DELETE FROM memweir_receipts WHERE rowid IN (SELECT rowid FROM memweir_receipts
		WHERE generation = CAST(?1 AS INTEGER) AND write_key > ?2 AND write_key < ?3 LIMIT ` + deleteBatch + `) RETURNING generation`
)

// TransientKey returns a fresh key that no caller can send, whose receipt RemoveOverdue deletes after 30 days.
func TransientKey(now time.Time) string { return transientKeysFrom(now) + uuid.NewString() }

func transientKeysFrom(t time.Time) string { return fmt.Sprintf("%s%012d:", transientPrefix, t.Unix()) }

// RemoveOverdue deletes the rows of sessions and observations whose time is up. It takes no commit: no
// other record refers to them, and every snapshot hides them already. It is safe to race and to interrupt.
func (s *Store) RemoveOverdue(ctx context.Context, generation int64, ids []int64, now time.Time) error {
	for part := range slices.Chunk(ids, overduePerStatement) {
		if _, err := s.retryWrite(ctx, deleteOverdue, generation, jsonText(part), now.Unix()+1); err != nil { // SQL may round a fraction up
			return asNotApplied(err)
		}
	}
	if err := s.deleteAll(ctx, new(int), deleteTransientReceipts, generation, transientPrefix, transientKeysFrom(now.Add(-transientAge))); err != nil {
		return asNotApplied(err)
	}
	return nil
}

const selectMissing = `SELECT j.value AS id FROM json_each(?2) j WHERE NOT EXISTS (SELECT 1 FROM memweir_records m
	WHERE m.generation = CAST(?1 AS INTEGER) AND m.kind = 'memory' AND m.id = CAST(j.value AS INTEGER))`

// Removed returns those of the ids whose rows RemoveOverdue has deleted.
func (s *Store) Removed(ctx context.Context, generation int64, ids []int64) (removed []int64, _ error) {
	for part := range slices.Chunk(ids, idsPerRange) {
		rows, err := s.retryRead(ctx, s.requestRetries(), selectMissing, generation, jsonText(part))
		if err != nil {
			return nil, err
		}
		missing, err := scanRows(rows, func(id *int64) []any { return []any{id} })
		if err != nil {
			return nil, err
		}
		removed = append(removed, missing...)
	}
	return removed, nil
}
