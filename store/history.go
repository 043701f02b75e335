package store

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

const published = `(r.fence = 0 OR EXISTS (SELECT 1 FROM memweir_imports i WHERE i.fence = r.fence AND i.state = 'published'))`

// placesAbout takes the generation ?2, the ids ?3 and the kinds ?4.
const placesAbout = `SELECT r.rowid AS place FROM json_each(?3) j CROSS JOIN json_each(?4) k CROSS JOIN memweir_records r
		ON r.generation = CAST(?2 AS INTEGER) AND r.kind = CAST(k.value AS TEXT) AND r.id = j.value WHERE ` + published + `
	UNION ALL SELECT r.rowid AS place FROM json_each(?3) j CROSS JOIN memweir_records r
		ON r.other_id = j.value AND r.other_id IS NOT NULL
		WHERE +r.generation = CAST(?2 AS INTEGER) AND instr(?4, r.kind) > 0 AND ` + published

// History returns the decisions and edits about any of the memories, oldest first.
func (s *Store) History(ctx context.Context, head Head, ids []int64) (memory.Records, error) {
	records, err := s.recordsAbout(ctx, head.Generation, ids, "decision", "edit")
	return records.Latest(), err
}

// Edits returns the edits of the memories, by id and then oldest first.
func (s *Store) Edits(ctx context.Context, head Head, ids []int64) ([]memory.Edit, error) {
	records, err := s.recordsAbout(ctx, head.Generation, ids, "edit")
	return records.Latest().Edits, err
}

// recordsAbout may return a record twice.
func (s *Store) recordsAbout(ctx context.Context, generation int64, ids []int64, kinds ...string) (memory.Records, error) {
	const idsAtOnce = 100
	var found decoder
	for ids := range slices.Chunk(ids, idsAtOnce) {
		if err := s.readPaged(ctx, s.requestRetries(), &found, placesAbout, generation, jsonText(ids), jsonText(kinds)); err != nil {
			return memory.Records{}, err
		}
	}
	return found.Records, nil
}

// kindBookmark is the kind of a row that is the store's own, and no record of package memory.
const kindBookmark = "bookmark"

const selectBookmark = `SELECT body FROM memweir_records WHERE generation = CAST(?1 AS INTEGER) AND kind = 'bookmark' AND id = 0 AND part = ?2`

// Bookmark returns what the last Change.Bookmarks held under the name, or "".
func (s *Store) Bookmark(ctx context.Context, head Head, name string) (bookmark string, err error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), selectBookmark, head.Generation, name)
	if err == nil && len(rows) > 0 {
		err = scanRow(rows[0], &bookmark)
	}
	return bookmark, err
}
