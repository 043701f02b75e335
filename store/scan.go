package store

import (
	"strconv"
	"time"
)

// scanRow reads a row's cells into strings, integers, flags and times in milliseconds.
func scanRow(row []string, targets ...any) error {
	if len(row) != len(targets) {
		return errMalformedRow
	}
	for i, target := range targets {
		if text, ok := target.(*string); ok {
			*text = row[i]
			continue
		}
		n, err := strconv.ParseInt(row[i], 10, 64)
		if err != nil {
			return errMalformedRow
		}
		switch target := target.(type) {
		case *int64:
			*target = n
		case *bool:
			*target = n != 0
		case *time.Time:
			*target = time.UnixMilli(n).UTC()
		}
	}
	return nil
}

// scanRows reads each row into a new T, through the targets that fields returns for it.
func scanRows[T any](rows [][]string, fields func(*T) []any) ([]T, error) {
	values := make([]T, len(rows))
	for i, row := range rows {
		if err := scanRow(row, fields(&values[i])...); err != nil {
			return nil, err
		}
	}
	return values, nil
}
