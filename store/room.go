package store

import (
	"encoding/base64"

	"github.com/memweir/memweir/internal/memory"
)

// Room returns the bytes that a commit on head has left beside the records, which is negative if they do not fit.
func Room(head Head, records memory.Records) (int, error) {
	rows, err := records.Rows()
	return maxStatementBytes - batch{pos: head.Size}.with(rows).bytes, err
}

// VectorBytes returns the most that a vector takes of that room.
func VectorBytes(v memory.Vector) int {
	const rowBytes = 80
	return rowBytes + len(jsonText(v.Model)) + base64.StdEncoding.EncodedLen(2*len(v.Embedding)*len(v.Embedding[0]))
}
