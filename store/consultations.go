package store

import (
	"context"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// selectConsultations takes the generation ?1, the start of a verdict's module field ?2 and a count ?3.
	// Without its Z, a time sorts as text.
	selectConsultations = `SELECT r.rowid AS place, length(CAST(r.common || r.body AS BLOB)) AS bytes FROM memweir_records r
	WHERE r.generation = CAST(?1 AS INTEGER) AND r.kind IN ('decision', 'filing') AND instr(r.body, ?2) > 0 AND ` + published + `
	ORDER BY rtrim(r.body->>'at', 'Z') DESC, r.kind, r.id DESC, r.other_id DESC LIMIT CAST(?3 AS INTEGER)`

	selectPlaces = `SELECT ` + recordColumns + ` FROM json_each(?2) j CROSS JOIN memweir_records r ON r.rowid = j.value
	WHERE +r.generation = CAST(?1 AS INTEGER)`
)

// Consultations returns the last count decisions and filings that hold a verdict of the module, or of any if that is "".
func (s *Store) Consultations(ctx context.Context, head Head, module string, count int) (memory.Records, error) {
	field := `"module":"`
	if module != "" {
		field += module + `"`
	}
	rows, err := s.retryRead(ctx, s.patient(), selectConsultations, head.Generation, field, count)
	if err != nil {
		return memory.Records{}, err
	}
	pages, err := pagesOfPlaces(rows)
	var found decoder
	var e encoder
	for i := 0; i < len(pages) && err == nil; i++ {
		if rows, err = s.retryRead(ctx, s.patient(), selectPlaces, head.Generation, e.json(pages[i])); err == nil {
			err = found.addAll(rows)
		}
	}
	return consolidated(found.Records), err
}

// pagesOfPlaces groups rowids so that their records fit one reply, even if quoting doubles them.
func pagesOfPlaces(rows [][]string) (pages [][]int64, _ error) {
	var room int64
	for _, row := range rows {
		var place, bytes int64
		if err := scanRow(row, &place, &bytes); err != nil {
			return nil, err
		}
		if room <= 0 {
			pages, room = append(pages, nil), pageBytes
		}
		pages[len(pages)-1], room = append(pages[len(pages)-1], place), room-2*bytes-recordOverhead
	}
	return pages, nil
}
