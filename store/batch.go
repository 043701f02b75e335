package store

import (
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// maxStatementBytes keeps a statement's parameters under D1's 2,000,000 bytes
	// for a row. It holds on every back end, so that they all accept the same changes.
	maxStatementBytes = 1_900_000
	// recordOverhead is what a reply adds to a record's text, at most.
	recordOverhead = 160
	// maxGroupBytes bounds the records in a group, which the engine may parse again for each of them.
	maxGroupBytes = 16 << 10
)

// A batch is records on their way into one JSON parameter:
//
//	[[common, [[kind, id, part, other_id, pos, body], ...]], ...]
type batch struct {
	groups []string
	bytes  int
	pos    int64 // of the last record
}

// with returns the batch followed by the records. b stays valid until it is extended again.
func (b batch) with(records []memory.Row) batch {
	for len(records) > 0 {
		common := jsonText(records[0].Common)
		var rows []string
		// A large common part is worth a large group, as it would be sent again with the next.
		room := maxGroupBytes + 16*len(common)
		for first := records[0]; len(records) > 0 && records[0].Common == first.Common && room > 0; records = records[1:] {
			r := records[0]
			part, body := jsonText(r.Part), jsonText(r.Body)
			b.pos += int64(len(common) + len(part) + len(body) + recordOverhead)
			otherID := "null"
			if r.OtherID != 0 {
				otherID = strconv.FormatInt(r.OtherID, 10)
			}
			row := strings.Join([]string{`["` + r.Kind + `"`, strconv.FormatInt(r.ID, 10), part, otherID, strconv.FormatInt(b.pos, 10), body + "]"}, ",")
			rows, room = append(rows, row), room-len(row)
		}
		group := "[" + common + "," + jsonArray(rows) + "]"
		b.groups, b.bytes = append(b.groups, group), b.bytes+len(group)+1
	}
	return b
}

func jsonArray(elements []string) string { return "[" + strings.Join(elements, ",") + "]" }

// jsonText encodes strings, integers and lists of them, which cannot fail.
func jsonText[T string | []string | []int64](value T) string {
	text, _ := memory.EncodeJSON(value)
	return string(text)
}
