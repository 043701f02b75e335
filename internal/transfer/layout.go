package transfer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

const (
	// maxRecordBytes is well above the largest valid record with every character escaped.
	maxRecordBytes = 16 << 20
	sniffBytes     = 64 << 10
	// padding may surround a line: joined files keep their marks, and DOS tools end with Ctrl-Z.
	padding = " \t\n\x1a" + byteOrderMark
)

var errTooLong = fmt.Errorf("the record is longer than %d MB", maxRecordBytes>>20)

// A value is the text of one record, which may not be JSON.
type value struct {
	line int
	raw  []byte
	err  error
}

// detectLayout reports whether the text is a JSON array or pretty-printed objects, and not JSON Lines.
func detectLayout(text func() io.Reader) (multiline bool, _ error) {
	start, err := io.ReadAll(io.LimitReader(text(), sniffBytes))
	if err != nil {
		return false, err
	}
	start = bytes.Trim(start, padding)
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case bytes.IndexByte(firstLine, 0) >= 0:
		return false, errNotText
	case bytes.HasPrefix(start, []byte("[")), string(bytes.Trim(firstLine, padding)) == "{":
		return true, nil
	}
	var first json.RawMessage
	err = json.NewDecoder(io.LimitReader(text(), maxRecordBytes)).Decode(&first)
	return err == nil && bytes.Contains(first, []byte("\n")), nil
}

// lineValues yields each line that is not blank. A broken line spoils no other.
func lineValues(text io.Reader) iter.Seq2[value, error] {
	return func(yield func(value, error) bool) {
		in := bufio.NewReaderSize(text, 64<<10)
		for number := 1; ; number++ {
			line, err := readLine(in)
			if err != nil && !errors.Is(err, io.EOF) {
				yield(value{}, fmt.Errorf("read the copy of the file: %w", err))
				return
			}
			v := value{line: number, raw: bytes.Trim(line, padding)}
			if len(line) > maxRecordBytes {
				v.raw, v.err = nil, errTooLong
			}
			if (len(v.raw) > 0 || v.err != nil) && !yield(v, nil) || err != nil {
				return
			}
		}
	}
}

// readLine keeps little more than maxRecordBytes of a longer line.
func readLine(in *bufio.Reader) (line []byte, _ error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxRecordBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// multilineValues yields the objects of arrays, or of a series. After a syntax error
// nothing says where the next record starts, so that is fatal.
func multilineValues(text func() io.Reader) iter.Seq2[value, error] {
	return func(yield func(value, error) bool) {
		for r := newMultilineReader(text); ; {
			v, err := r.next()
			if errors.Is(err, io.EOF) || !yield(v, err) || err != nil {
				return
			}
		}
	}
}

func newMultilineReader(text func() io.Reader) *multilineReader {
	limit := &io.LimitedReader{R: text(), N: maxRecordBytes}
	return &multilineReader{decoder: json.NewDecoder(limit), limit: limit, behind: bufio.NewReader(text()), line: 1}
}

type multilineReader struct {
	decoder *json.Decoder
	limit   *io.LimitedReader
	inArray bool

	// behind follows the decoder, to count lines.
	behind *bufio.Reader
	offset int64
	line   int
}

// next returns io.EOF at the end.
func (r *multilineReader) next() (value, error) {
	r.limit.N = maxRecordBytes
	if err := r.passBrackets(); err != nil {
		return value{}, r.failure(err)
	}
	var raw json.RawMessage
	err := r.decoder.Decode(&raw)
	if errors.Is(err, io.EOF) && r.limit.N > 0 && !r.inArray {
		return value{}, io.EOF
	} else if err != nil {
		return value{}, r.failure(err)
	}
	return value{line: r.lineAt(r.decoder.InputOffset() - int64(len(raw))), raw: raw}, nil
}

// passBrackets goes on to the next record, or to the end.
func (r *multilineReader) passBrackets() error {
	for r.atBracket() {
		if _, err := r.decoder.Token(); err != nil {
			return err
		}
		r.inArray = !r.inArray
	}
	return nil
}

// atBracket reports whether an outermost array should now open or close.
func (r *multilineReader) atBracket() bool {
	if more := r.decoder.More(); r.inArray || !more {
		return r.inArray && !more
	}
	var first [1]byte
	_, _ = r.decoder.Buffered().Read(first[:]) // More has buffered it
	return first[0] == '['
}

func (r *multilineReader) lineAt(offset int64) int {
	for ; r.offset < offset; r.offset++ {
		if b, _ := r.behind.ReadByte(); b == '\n' { // the decoder has read this far already
			r.line++
		}
	}
	return r.line
}

func (r *multilineReader) failure(err error) error {
	var syntax *json.SyntaxError
	switch {
	case r.limit.N <= 0:
		err = errTooLong
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the file ends too soon")
	case !errors.As(err, &syntax):
		return fmt.Errorf("read the copy of the file: %w", err)
	}
	return memory.Invalid("file", "its JSON breaks in the record at or after line %d: %v", r.lineAt(r.decoder.InputOffset()), err)
}

func (v value) object() *fields.Object {
	if v.err == nil {
		return fields.Parse(v.raw)
	}
	var unread fields.Object
	unread.Check(v.err)
	return &unread
}
