package store

import (
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

// placesNaming takes the generation ?2 and a JSON string ?3.
const placesNaming = `SELECT r.rowid AS place FROM memweir_records r
		WHERE r.generation = CAST(?2 AS INTEGER) AND r.kind = 'edit' AND instr(r.body, ?3) > 0 AND ` + published + `
	UNION ALL SELECT r.rowid AS place FROM memweir_records r
		WHERE r.generation = CAST(?2 AS INTEGER) AND r.kind = 'decision' AND instr(r.common, ?3) > 0 AND ` + published

// HistoryNaming returns at least the edits that have the name as a subject or a caller, and the decisions that have it as their caller.
func (s *Store) HistoryNaming(ctx context.Context, generation int64, name string) (memory.Records, error) {
	var found decoder
	err := s.readPaged(ctx, s.longWorkRetries(), &found, placesNaming, generation, jsonText(name))
	return found.Latest(), err
}

const (
	idsPerRange = 2000

	selectNextMemory = `SELECT id FROM memweir_records WHERE generation = CAST(?1 AS INTEGER) AND kind = 'memory' AND id >= CAST(?2 AS INTEGER)
		ORDER BY id LIMIT 1`
	// placesInRange takes the generation ?2, the kinds ?3 and the ids [?4, ?5).
	placesInRange = `SELECT r.rowid AS place FROM json_each(?3) k CROSS JOIN memweir_records r ON r.generation = CAST(?2 AS INTEGER)
		AND r.kind = CAST(k.value AS TEXT) AND r.id >= CAST(?4 AS INTEGER) AND r.id < CAST(?5 AS INTEGER) WHERE ` + published
)

// Displaced returns the memories, states and links of a displaced generation.
func (s *Store) Displaced(ctx context.Context, generation int64) (memory.Records, error) {
	var found decoder
	kinds := jsonText([]string{"memory", "state", "link"})
	for from := int64(0); ; from += idsPerRange {
		rows, err := s.retryRead(ctx, s.longWorkRetries(), selectNextMemory, generation, from)
		if err != nil || len(rows) == 0 {
			return found.Records, err
		}
		if err := scanRow(rows[0], &from); err != nil {
			return memory.Records{}, err
		}
		if err := s.readPaged(ctx, s.longWorkRetries(), &found, placesInRange, generation, kinds, from, from+idsPerRange); err != nil {
			return memory.Records{}, err
		}
	}
}

// RewriteDisplaced overwrites records of a displaced generation in one statement, or fails with ErrTooLarge.
func (s *Store) RewriteDisplaced(ctx context.Context, generation int64, records memory.Records) error {
	rows, err := records.Rows()
	if err != nil {
		return err
	}
	whole := batch{}.with(rows)
	if whole.bytes > maxStatementBytes {
		return fmt.Errorf("%w: it takes %d bytes of at most %d", ErrTooLarge, whole.bytes, maxStatementBytes)
	}
	return s.rewrite(ctx, generation, whole)
}

// EraseRevisions destroys what a memory was while it was about the subject, and leaves it as it is now.
func (s *Store) EraseRevisions(ctx context.Context, generation, id int64, subject string) error {
	about, err := s.recordsAbout(ctx, generation, []int64{id}, "memory", "edit", "attachment")
	if err != nil {
		return err
	}
	return s.rewriteInParts(ctx, generation, about.Latest().EraseRevisions(subject))
}

// deleteReceipts relies on keys being ASCII.
const deleteReceipts = `DELETE FROM memweir_receipts WHERE rowid IN (SELECT rowid FROM memweir_receipts
	WHERE generation = CAST(?1 AS INTEGER) AND write_key >= ?2 AND write_key < ?3 LIMIT ` + deleteBatch + `) RETURNING generation`

// DeleteReceipts removes the receipts whose keys start with the prefix. Those keys can then be used again.
func (s *Store) DeleteReceipts(ctx context.Context, generation int64, prefix string) error {
	if err := s.deleteAll(ctx, new(int), deleteReceipts, generation, prefix, prefix+"\x7f"); err != nil {
		return asNotApplied(err)
	}
	return nil
}

// Vacuum is Scrub after a local file has been written afresh. SQLite zeroes a row that it deletes,
// but not the copies that it left in a page's unused space when it moved the row.
func (s *Store) Vacuum(ctx context.Context) error {
	if _, isFile := s.conn.(Scrubber); isFile && !s.readOnly {
		if _, err := s.write(ctx, `VACUUM`); err != nil {
			return asNotApplied(err)
		}
	}
	return s.Scrub(ctx)
}
