package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// otherScript matches, in text read as Windows-1252, what no language of that code page has.
var otherScript = lazy.Regexp(`[^\x00-\x7f]{5}|\x{fffd}`)

func isPadding(text []byte) bool { return len(bytes.Trim(text, padding)) == 0 }

func isBinary(r rune) bool { return r < '\t' || r > '\r' && r < ' ' && r != '\x1a' && r != '\x1b' }

func notASCII(r rune) bool { return r >= utf8.RuneSelf }

// eachLine visits every line, without its line feed.
func eachLine(text io.Reader, visit func(number int, line []byte) error) error {
	in := bufio.NewReaderSize(text, 64<<10)
	for number := 1; ; number++ {
		line, err := readLine(in)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return fmt.Errorf("read the copy of the file: %w", err)
		case len(line) > maxRecordBytes:
			return memory.Invalid("file", "line %d: %v", number, errTooLong)
		}
		if failure := visit(number, bytes.TrimSuffix(line, []byte("\n"))); failure != nil || err != nil {
			return failure
		}
	}
}

// textFormat is a format for people's own files, which are in UTF-8 or else in Windows-1252.
func textFormat(name string, text func() io.Reader, convert func(*converter, func() io.Reader) error) (*format, error) {
	legacy, err := inWindows1252(text())
	if err != nil {
		return nil, err
	}
	return &format{name, func(c *converter) error {
		if !legacy {
			return convert(c, text)
		}
		c.note("The file is not UTF-8, and was read as Windows-1252.")
		return convert(c, func() io.Reader { return charmap.Windows1252.NewDecoder().Reader(text()) })
	}}, nil
}

// inWindows1252 refuses binary data, other code pages, and a mixture with UTF-8.
func inWindows1252(text io.Reader) (legacy bool, _ error) {
	var unicode bool
	err := eachLine(text, func(number int, line []byte) error {
		if bytes.ContainsFunc(line, isBinary) {
			return memory.Invalid("file", "it is not text: line %d has control characters", number)
		}
		var unreadable bool
		if utf8.Valid(line) {
			unicode = unicode || bytes.ContainsFunc(line, notASCII)
		} else {
			decoded, _ := charmap.Windows1252.NewDecoder().Bytes(line) // every byte decodes
			legacy, unreadable = true, otherScript().Match(decoded)
		}
		if unreadable || unicode && legacy {
			return memory.Invalid("file", "by line %d it is neither all UTF-8 nor Windows-1252; save it as UTF-8", number)
		}
		return nil
	})
	return legacy, err
}
