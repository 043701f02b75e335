package memory

import (
	"encoding/json"
	"errors"
	"fmt"
)

// A Row is a record as a store keeps it. Its key is (Kind, ID, Part).
type Row struct {
	Kind    string
	ID      int64
	Part    string
	OtherID int64  // a second memory to find it by, or 0
	Common  string // what the records of one call have alike, which is sent once
	Body    string
}

// Rows encodes the records, kind after kind. Memories and their states come first.
func (r Records) Rows() (rows []Row, err error) {
	rows = make([]Row, 0, r.Len())
	for _, k := range kinds {
		if rows, err = k.appendRows(rows, &r); err != nil {
			return nil, fmt.Errorf("encode a record: %w", err)
		}
	}
	return rows, nil
}

// setJSON leaves Common empty if common is nil.
func (row *Row) setJSON(common, body any) error {
	if common != nil {
		text, err := EncodeJSON(common)
		if err != nil {
			return err
		}
		row.Common = string(text)
	}
	text, err := EncodeJSON(body)
	row.Body = string(text)
	return err
}

// A RowDecoder collects the records of rows. The zero value is ready to use.
type RowDecoder struct {
	Records
	commons map[string]*memoryCommon // the memories of one call share their labels in RAM too
}

// Decode appends the row's record to its list. After an error the records must not be used.
func (d *RowDecoder) Decode(row Row) error {
	if k := kindNamed(row.Kind); k != nil {
		return k.decodeRow(d, row)
	}
	return errors.New("unknown kind")
}

func decodeJSON(into any, texts ...string) error {
	for _, text := range texts {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			return err
		}
	}
	return nil
}
