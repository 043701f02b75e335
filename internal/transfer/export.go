package transfer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// Export writes the records in their order. The bytes depend on nothing but the arguments.
// Its version is the oldest that holds them, so an older binary takes either all of it or none.
// Memories carry their retirements, so r.States is ignored.
func Export(w io.Writer, nextID int64, r memory.Records) error {
	out := newLineWriter(w)
	out.write(headerLine{formatName, r.ExportVersion(), nextID, r.Lines()})
	r.EachLine(out.writeRecord)
	return out.finish()
}

// encodeLine returns the record's JSON object with "kind" as its first field.
func encodeLine(kind string, record any) (json.RawMessage, error) {
	object, err := memory.EncodeJSON(record)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(`{"kind":"`+kind+`",`), object[1:]), nil
}

// A lineWriter writes nothing after its first error.
type lineWriter struct {
	buffer  *bufio.Writer
	encoder *json.Encoder
	err     error
}

func newLineWriter(w io.Writer) *lineWriter {
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return &lineWriter{buffer: buffer, encoder: encoder}
}

func (l *lineWriter) write(line any) {
	if l.err == nil {
		l.err = l.encoder.Encode(line)
	}
}

func (l *lineWriter) writeRecord(kind string, record any) {
	if l.err != nil {
		return
	}
	var line []byte
	if line, l.err = encodeLine(kind, record); l.err == nil {
		_, l.err = l.buffer.Write(append(line, '\n'))
	}
}

func (l *lineWriter) finish() error {
	if l.err == nil {
		l.err = l.buffer.Flush()
	}
	if l.err != nil {
		return fmt.Errorf("write the export: %w", l.err)
	}
	return nil
}
