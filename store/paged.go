package store

import (
	"context"
	"fmt"
)

const (
	// rowsPerPage records of at most smallRecordBytes fit pageBytes, even if quoting doubles them.
	rowsPerPage      = 1000
	smallRecordBytes = 2500

	recordBytes = `length(CAST(r.common || r.body AS BLOB))`
	// selectPaged is a format for a query of rowids and the two bounds above. It takes the last rowid seen as ?1.
	// Of a large record it gives only the size, so most reads take one request and no reply is too large.
	selectPaged = `SELECT p.place AS place, ` + recordBytes + ` AS bytes, r.kind AS kind, r.id AS id, r.part AS part,
		iif(` + recordBytes + ` > %[2]d, '', r.common) AS common, iif(` + recordBytes + ` > %[2]d, '', r.body) AS body
	FROM (%[1]s) p CROSS JOIN memweir_records r ON r.rowid = p.place
	WHERE p.place > CAST(?1 AS INTEGER) ORDER BY p.place LIMIT %[3]d`

	selectPlaces = `SELECT ` + recordColumns + ` FROM json_each(?2) j CROSS JOIN memweir_records r ON r.rowid = j.value
	WHERE +r.generation = CAST(?1 AS INTEGER)`
)

// readPaged decodes the records whose rowids the query gives as "place". The query takes the generation as ?2, and then args.
func (s *Store) readPaged(ctx context.Context, policy retryPolicy, into *decoder, places string, generation int64, args ...any) error {
	query := fmt.Sprintf(selectPaged, places, smallRecordBytes, rowsPerPage)
	for after := int64(0); ; {
		rows, err := s.retryRead(ctx, policy, query, append([]any{after, generation}, args...)...)
		if err != nil {
			return err
		}
		large, last, err := into.addSmall(rows)
		if err != nil {
			return err
		}
		if err := s.readPlaces(ctx, into, generation, large); err != nil || len(rows) < rowsPerPage {
			return err
		}
		after = last
	}
}

// addSmall takes rows of selectPaged. It returns the rowid and size of each large record, and the last rowid of all.
func (d *decoder) addSmall(rows [][]string) (large [][]string, last int64, _ error) {
	for _, row := range rows {
		var bytes int64
		if err := scanRow(row[:min(2, len(row))], &last, &bytes); err != nil {
			return nil, 0, err
		}
		if bytes > smallRecordBytes {
			large = append(large, row[:2])
		} else if err := d.add(row[2:]); err != nil {
			return nil, 0, err
		}
	}
	return large, last, nil
}

// readPlaces decodes the records that the rows give by rowid and size.
func (s *Store) readPlaces(ctx context.Context, into *decoder, generation int64, places [][]string) error {
	pages, err := pagesOfPlaces(places)
	if err != nil {
		return err
	}
	for _, page := range pages {
		rows, err := s.retryRead(ctx, s.longWorkRetries(), selectPlaces, generation, jsonText(page))
		if err != nil {
			return err
		}
		if err := into.addAll(rows); err != nil {
			return err
		}
	}
	return nil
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
