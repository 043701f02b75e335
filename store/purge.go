package store

import (
	"context"
	"fmt"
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

// PurgeElsewhere removes texts from all but the present generation: it sweeps every
// import without a lease, and purges the memories with those texts in displaced generations.
func (s *Store) PurgeElsewhere(ctx context.Context, at time.Time, by string, texts ...string) error {
	if _, err := s.Sweep(ctx, 0, UndoWindow); err != nil {
		return err
	}
	for _, text := range texts {
		if err := s.purgeCopies(ctx, text, at, by); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) purgeCopies(ctx context.Context, content string, at time.Time, by string) error {
	if content == "" {
		return nil
	}
	rows, err := s.retryRead(ctx, s.longWorkRetries(), selectCopies, `{"content":`+jsonText(content)+`,`)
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

// PurgeTraces finishes the purge of memories whose stubs are committed, in the records that no snapshot holds.
func (s *Store) PurgeTraces(ctx context.Context, generation int64, ids ...int64) error {
	for _, id := range ids {
		if err := s.purgeInPlace(ctx, generation, id, time.Time{}, ""); err != nil {
			return err
		}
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
// what no snapshot holds, which includes the vectors of other models. A record that is new takes the place of its memory.
var rewriteInPlace = `INSERT INTO memweir_records (generation, fence, pos, kind, id, part, other_id, common, body)
	SELECT m.generation, m.fence, m.pos, r.value->>0, r.value->>1, r.value->>2, r.value->>3, g.value->>0, r.value->>5
	FROM memweir_head h CROSS JOIN memweir_records m CROSS JOIN json_each(?3) g CROSS JOIN json_each(g.value, '$[1]') r
	WHERE m.generation = CAST(?1 AS INTEGER) AND m.kind = 'memory' AND m.id = CAST(?2 AS INTEGER)
		AND (h.generation <> m.generation OR (r.value->>0) IN ('vector', ` + sqlStrings(otherKinds) + `))
	ON CONFLICT (generation, kind, id, part) DO UPDATE SET common = excluded.common, body = excluded.body`

func (s *Store) purgeInPlace(ctx context.Context, generation, id int64, at time.Time, by string) error {
	about, err := s.recordsToPurge(ctx, generation, id)
	if err != nil {
		return err
	}
	purged := about.Purge(id, at, by)
	siblings, err := s.siblingDecisions(ctx, generation, id, about.CallTimes(id))
	if err != nil {
		return err
	}
	for _, d := range siblings {
		purged.Decisions = append(purged.Decisions, d.WithoutContext())
	}
	records, err := purged.Rows()
	if err != nil {
		return err
	}
	if _, err := s.retryWrite(ctx, purgeReceipts, generation, id); err != nil {
		return asNotApplied(err)
	}
	// The stub and its state go last and together, so that a purge that is cut short can find the text again.
	for _, part := range slices.Backward(splitForStatements(records)) {
		if _, err := s.retryWrite(ctx, rewriteInPlace, generation, id, jsonArray(batch{}.with(part).groups)); err != nil {
			return asNotApplied(err)
		}
	}
	return nil
}

// splitForStatements cuts the records into parts that each fit a statement, even if quoting doubles them.
func splitForStatements(records []memory.Row) (parts [][]memory.Row) {
	room := 0
	for _, r := range records {
		size := 2*(len(r.Common)+len(r.Body)) + recordOverhead
		if size > room {
			parts, room = append(parts, nil), maxStatementBytes
		}
		parts[len(parts)-1], room = append(parts[len(parts)-1], r), room-size
	}
	return parts
}

// placesOfCalls takes the generation ?2 and times ?3 in microseconds, with which a decision's part ends.
const placesOfCalls = `SELECT r.rowid AS place FROM memweir_records r CROSS JOIN json_each(?3) t
	WHERE r.generation = CAST(?2 AS INTEGER) AND r.kind = 'decision' AND substr(r.part, -length(t.value)) = t.value AND ` + published

// siblingDecisions returns the decisions, about other memories than id, that hold the context of a call at one of those times.
func (s *Store) siblingDecisions(ctx context.Context, generation, id int64, times []time.Time) ([]memory.Decision, error) {
	endings := []string{}
	for _, at := range times {
		endings = append(endings, fmt.Sprintf(" %d", at.UnixMicro()))
	}
	var found decoder
	if err := s.readPaged(ctx, s.longWorkRetries(), &found, placesOfCalls, generation, jsonText(endings)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(found.Decisions, func(d memory.Decision) bool { return d.Context == "" || d.New == id || d.Old == id }), nil
}

// recordsToPurge returns the records about a memory, with the memories that it superseded or that share its images.
func (s *Store) recordsToPurge(ctx context.Context, generation, id int64) (memory.Records, error) {
	about, err := s.recordsAbout(ctx, generation, []int64{id}, slices.Concat(snapshotKinds, otherKinds)...)
	if err != nil {
		return about, err
	}
	related, err := s.sharersOfImages(ctx, generation, about)
	if err != nil {
		return about, err
	}
	for _, d := range about.Decisions {
		if d.New == id && d.Outcome == memory.OutcomeSuperseded {
			related = append(related, d.Old)
		}
	}
	others, err := s.recordsAbout(ctx, generation, related, "memory", "state")
	about.Add(others)
	return about.Latest(), err
}

// placesOfMentions takes the generation ?2 and the hashes ?3.
const placesOfMentions = `SELECT r.rowid AS place FROM json_each(?3) j CROSS JOIN memweir_records r
	ON r.generation = CAST(?2 AS INTEGER) AND r.kind = 'memory' WHERE instr(r.body, j.value) > 0 AND ` + published

// sharersOfImages returns at least the memories that list bytes which the records hold or list.
func (s *Store) sharersOfImages(ctx context.Context, generation int64, about memory.Records) (ids []int64, _ error) {
	var hashes []string
	for _, image := range memory.ImagesOf(about.Memories...) {
		hashes = append(hashes, image.SHA256)
	}
	for _, a := range about.Attachments {
		if len(a.Data) > 0 && !slices.Contains(hashes, a.SHA256) {
			hashes = append(hashes, a.SHA256)
		}
	}
	if hashes == nil {
		return nil, nil
	}
	var found decoder
	err := s.readPaged(ctx, s.longWorkRetries(), &found, placesOfMentions, generation, jsonText(hashes))
	for _, m := range found.Memories {
		ids = append(ids, m.ID)
	}
	return ids, err
}
