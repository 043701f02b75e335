package store

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/memweir/memweir/internal/memory"
)

// recordColumns is what decoder.add takes, from memweir_records r.
const recordColumns = `r.kind AS kind, r.id AS id, r.part AS part, r.common AS common, r.body AS body`

var errMalformedRow = errors.New("the database returned a malformed row")

// A decoder collects the records of a statement's rows.
type decoder struct{ memory.RowDecoder }

func (d *decoder) add(row []string) error {
	if len(row) != 5 {
		return errMalformedRow
	}
	id, err := strconv.ParseInt(row[1], 10, 64)
	if err == nil && row[0] != kindBookmark {
		err = d.Decode(memory.Row{Kind: row[0], ID: id, Part: row[2], Common: row[3], Body: row[4]})
	}
	if err != nil {
		return fmt.Errorf("%w: %s record %s is unreadable: %w", ErrDamaged, row[0], row[1], err)
	}
	return nil
}

func (d *decoder) addAll(rows [][]string) error {
	for _, row := range rows {
		if err := d.add(row); err != nil {
			return err
		}
	}
	return nil
}
