package store

import (
	"context"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// selectModuleVerdicts takes the generation ?1, the start of a verdict's module field ?2, a count ?3,
	// and a verdict ?4 and a last time ?5, either of which may be empty.
	// Without its Z, a time sorts as text.
	selectModuleVerdicts = `SELECT r.rowid AS place, ` + recordBytes + ` AS bytes FROM memweir_records r
	WHERE r.generation = CAST(?1 AS INTEGER) AND r.kind IN ('decision', 'filing') AND instr(r.body, ?2) > 0 AND ` + published + `
		AND (?4 = '' OR EXISTS (SELECT 1 FROM json_each(r.body, iif(r.kind = 'filing', '$.rules', '$.gates')) g
			WHERE instr(g.value, ?2) > 0 AND g.value->>'verdict' = CAST(?4 AS TEXT)))
		AND (?5 = '' OR rtrim(r.body->>'at', 'Z') <= CAST(?5 AS TEXT))
	ORDER BY rtrim(r.body->>'at', 'Z') DESC, r.kind, r.id DESC, r.other_id DESC LIMIT CAST(?3 AS INTEGER)`
)

// A VerdictQuery asks for the last Count records that hold a module's verdict. Its other fields narrow that, unless they are zero.
type VerdictQuery struct {
	Module, Verdict string
	Until           time.Time
	Count           int
}

// ModuleVerdicts returns the decisions and filings that the query asks for.
func (s *Store) ModuleVerdicts(ctx context.Context, head Head, q VerdictQuery) (memory.Records, error) {
	field, until := `"module":"`, ""
	if q.Module != "" {
		field += q.Module + `"`
	}
	if !q.Until.IsZero() {
		until = strings.TrimSuffix(q.Until.UTC().Format(time.RFC3339Nano), "Z")
	}
	rows, err := s.retryRead(ctx, s.longWorkRetries(), selectModuleVerdicts, head.Generation, field, q.Count, q.Verdict, until)
	if err != nil {
		return memory.Records{}, err
	}
	var found decoder
	err = s.readPlaces(ctx, &found, head.Generation, rows)
	return found.Latest(), err
}
