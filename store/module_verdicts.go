package store

import (
	"context"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// selectModuleVerdicts takes the generation ?1, the start of a verdict's module field ?2 and a count ?3.
	// Without its Z, a time sorts as text.
	selectModuleVerdicts = `SELECT r.rowid AS place, ` + recordBytes + ` AS bytes FROM memweir_records r
	WHERE r.generation = CAST(?1 AS INTEGER) AND r.kind IN ('decision', 'filing') AND instr(r.body, ?2) > 0 AND ` + published + `
	ORDER BY rtrim(r.body->>'at', 'Z') DESC, r.kind, r.id DESC, r.other_id DESC LIMIT CAST(?3 AS INTEGER)`
)

// ModuleVerdicts returns the last count decisions and filings that hold a verdict of the module, or of any if that is "".
func (s *Store) ModuleVerdicts(ctx context.Context, head Head, module string, count int) (memory.Records, error) {
	field := `"module":"`
	if module != "" {
		field += module + `"`
	}
	rows, err := s.retryRead(ctx, s.longWorkRetries(), selectModuleVerdicts, head.Generation, field, count)
	if err != nil {
		return memory.Records{}, err
	}
	var found decoder
	err = s.readPlaces(ctx, &found, head.Generation, rows)
	return found.Latest(), err
}
