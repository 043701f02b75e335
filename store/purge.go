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

// Scrub empties the database's log of old rows, if it keeps one within reach.
func (s *Store) Scrub(ctx context.Context) error {
	if scrubber, ok := s.conn.(Scrubber); ok && !s.readOnly {
		return scrubber.Scrub(ctx)
	}
	return nil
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
		if err := s.PurgeInPlace(ctx, c[0], memory.Purge{IDs: []int64{c[1]}, At: at, By: by}); err != nil {
			return err
		}
	}
	return err
}

// PurgeTraces finishes the purge of memories whose stubs are committed, in the records that no snapshot holds.
func (s *Store) PurgeTraces(ctx context.Context, generation int64, ids ...int64) error {
	if err := s.PurgeInPlace(ctx, generation, memory.Purge{IDs: ids}); err != nil {
		return err
	}
	return s.Scrub(ctx)
}

// A receipt's response may have a member "prose", with text about the memories in its list "about".
const purgeReceipts = `UPDATE memweir_receipts SET response = json_remove(response, '$.prose') WHERE rowid IN (
	SELECT r.rowid FROM memweir_receipts r CROSS JOIN json_each(r.response, '$.prose.about') a
	WHERE r.generation = CAST(?1 AS INTEGER) AND a.value IN (SELECT value FROM json_each(?2)))`

// rewriteInPlace keeps positions, so in the present generation it touches only what no snapshot holds, which includes the
// vectors of other models. A record that is new takes the place of its memory. A request that comes late gives no stub its subject back.
var rewriteInPlace = `INSERT INTO memweir_records (generation, fence, pos, kind, id, part, other_id, common, body)
	SELECT m.generation, m.fence, m.pos, r.value->>0, r.value->>1, r.value->>2, r.value->>3, g.value->>0, r.value->>5
	FROM memweir_head h CROSS JOIN json_each(?2) g CROSS JOIN json_each(g.value, '$[1]') r CROSS JOIN memweir_records m
		ON m.generation = CAST(?1 AS INTEGER) AND m.kind = 'memory' AND m.id = CAST(r.value->>1 AS INTEGER)
	WHERE (h.generation <> m.generation OR (r.value->>0) IN ('vector', ` + sqlStrings(otherKinds) + `))
		AND ((r.value->>0) <> 'memory' OR instr(m.body, '{"content":"",') <> 1 OR instr(g.value->>0, '"subjects":') = 0)
	ON CONFLICT (generation, kind, id, part) DO UPDATE SET common = excluded.common, body = excluded.body`

// PurgeInPlace purges memories of a displaced generation. In the present one it leaves out what a snapshot holds, which takes a commit.
func (s *Store) PurgeInPlace(ctx context.Context, generation int64, purge memory.Purge) error {
	about, err := s.recordsToPurge(ctx, generation, purge.IDs)
	if err != nil {
		return err
	}
	siblings, err := s.siblingDecisions(ctx, generation, purge.IDs, about.CallTimes(purge.IDs...))
	if err != nil {
		return err
	}
	purged := purge.Of(about)
	for _, d := range siblings {
		purged.Decisions = append(purged.Decisions, d.WithoutContext())
	}
	if _, err := s.retryWrite(ctx, purgeReceipts, generation, jsonText(purge.IDs)); err != nil {
		return asNotApplied(err)
	}
	return s.rewriteInParts(ctx, generation, purged)
}

// rewriteInParts sends the records last to first. So stubs and their states go last, and a purge that is cut short can find the text again.
func (s *Store) rewriteInParts(ctx context.Context, generation int64, records memory.Records) error {
	rows, err := records.Rows()
	if err != nil {
		return err
	}
	for _, part := range slices.Backward(splitForStatements(rows)) {
		if err := s.rewrite(ctx, generation, batch{}.with(part)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) rewrite(ctx context.Context, generation int64, records batch) error {
	if _, err := s.retryWrite(ctx, rewriteInPlace, generation, jsonArray(records.groups)); err != nil {
		return asNotApplied(err)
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
const placesOfCalls = `SELECT r.rowid AS place FROM memweir_records r
	WHERE r.generation = CAST(?2 AS INTEGER) AND r.kind = 'decision'
		AND substr(r.part, length(rtrim(r.part, '-0123456789')) + 1) IN (SELECT value FROM json_each(?3)) AND ` + published

// siblingDecisions returns the decisions, about other memories than those, that hold the context of a call at one of those times.
func (s *Store) siblingDecisions(ctx context.Context, generation int64, ids []int64, times []time.Time) ([]memory.Decision, error) {
	endings := []string{}
	for _, at := range times {
		endings = append(endings, fmt.Sprint(at.UnixMicro()))
	}
	var found decoder
	if err := s.readPaged(ctx, s.longWorkRetries(), &found, placesOfCalls, generation, jsonText(endings)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(found.Decisions, func(d memory.Decision) bool {
		return d.Context == "" || slices.Contains(ids, d.New) || slices.Contains(ids, d.Old)
	}), nil
}

// recordsToPurge returns the records about the memories, with the memories that they superseded or that share their images.
func (s *Store) recordsToPurge(ctx context.Context, generation int64, ids []int64) (memory.Records, error) {
	about, err := s.recordsAbout(ctx, generation, ids, slices.Concat(snapshotKinds, otherKinds)...)
	if err != nil {
		return about, err
	}
	related, err := s.sharersOfImages(ctx, generation, about)
	if err != nil {
		return about, err
	}
	for _, d := range about.Decisions {
		if d.Outcome == memory.OutcomeSuperseded && slices.Contains(ids, d.New) {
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
