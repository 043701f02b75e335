package store

import (
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A Scrubber is a Conn whose database may keep old versions of rows in a log.
type Scrubber interface {
	// Scrub empties that log.
	Scrub(ctx context.Context) error
}

// selectCopies finds a text by the start of a memory's body, as JSON functions stop at a NUL.
const selectCopies = `SELECT r.generation AS generation, r.id AS id FROM memweir_generations g
	CROSS JOIN memweir_records r ON r.generation = g.generation AND r.kind = 'memory' WHERE substr(r.body, 1, length(?1)) = ?1`

// PurgeElsewhere removes a text from all but the present generation: it sweeps every
// import without a lease, and purges the memories with that text in displaced generations.
func (s *Store) PurgeElsewhere(ctx context.Context, content string, at time.Time, by string) error {
	if _, err := s.Sweep(ctx, 0, UndoWindow); err != nil || content == "" {
		return err
	}
	var e encoder
	rows, err := s.retryRead(ctx, s.patient(), selectCopies, `{"content":`+e.json(content)+`,`)
	if err != nil {
		return err
	}
	copies, err := scanRows(rows, func(c *[2]int64) []any { return []any{&c[0], &c[1]} })
	for _, c := range copies {
		if err := s.purgeInPlace(ctx, c[0], c[1], at, by); err != nil {
			return err
		}
	}
	return err
}

// PurgeTraces finishes the purge of a memory whose stub is committed, in the records that no snapshot holds.
func (s *Store) PurgeTraces(ctx context.Context, generation, id int64) error {
	if err := s.purgeInPlace(ctx, generation, id, time.Time{}, ""); err != nil {
		return err
	}
	if scrubber, ok := s.conn.(Scrubber); ok {
		return scrubber.Scrub(ctx)
	}
	return nil
}

// A receipt's response may have a member "prose", with text about the memories in its list "about".
const purgeReceipts = `UPDATE memweir_receipts SET response = json_remove(response, '$.prose') WHERE generation = CAST(?1 AS INTEGER)
	AND instr(',' || replace(replace(response->>'$.prose.about', '[', ''), ']', '') || ',', ',' || ?2 || ',') > 0`

// rewriteInPlace keeps positions, so in the present generation it touches only
// what no snapshot holds. A record that is new takes the place of its memory.
const rewriteInPlace = `INSERT INTO memweir_records (generation, fence, pos, kind, id, part, other_id, common, body)
	SELECT m.generation, m.fence, m.pos, r.value->>0, r.value->>1, r.value->>2, r.value->>3, g.value->>0, r.value->>5
	FROM memweir_head h CROSS JOIN memweir_records m CROSS JOIN json_each(?3) g CROSS JOIN json_each(g.value, '$[1]') r
	WHERE m.generation = CAST(?1 AS INTEGER) AND m.kind = 'memory' AND m.id = CAST(?2 AS INTEGER)
		AND (h.generation <> m.generation OR (r.value->>0) IN ('decision', 'edit', 'filing', 'vector'))
	ON CONFLICT (generation, kind, id, part) DO UPDATE SET common = excluded.common, body = excluded.body`

func (s *Store) purgeInPlace(ctx context.Context, generation, id int64, at time.Time, by string) error {
	about, err := s.purgeSubjects(ctx, generation, id)
	if err != nil {
		return err
	}
	records, err := encodeRecords(about.Purge(id, at, by))
	if err != nil {
		return err
	}
	if _, err := s.persistWrite(ctx, purgeReceipts, generation, id); err != nil {
		return definite(err)
	}
	// The stub and its state go last and together, so that a purge that is cut short can find the text again.
	slices.Reverse(records)
	for len(records) > 0 {
		n := len(records)
		if n > 1000 {
			n = 500
		}
		if _, err := s.persistWrite(ctx, rewriteInPlace, generation, id, jsonArray(batch{}.with(records[:n]).groups)); err != nil {
			return definite(err)
		}
		records = records[n:]
	}
	return nil
}

// purgeSubjects returns the records about a memory, with the memories that it superseded.
func (s *Store) purgeSubjects(ctx context.Context, generation, id int64) (memory.Records, error) {
	about, err := s.recordsAbout(ctx, generation, []int64{id}, kindMemory, kindState, kindVector, kindLink, kindDecision, kindEdit, kindFiling)
	if err != nil {
		return about, err
	}
	var superseded []int64
	for _, d := range about.Decisions {
		if d.New == id && d.Outcome == memory.OutcomeSuperseded {
			superseded = append(superseded, d.Old)
		}
	}
	others, err := s.recordsAbout(ctx, generation, superseded, kindMemory, kindState)
	about.Add(others)
	return consolidated(about), err
}
