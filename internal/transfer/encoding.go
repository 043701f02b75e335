package transfer

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/memweir/memweir/internal/memory"
)

const byteOrderMark = "\ufeff"

// unpacked undoes gzip or Zstandard, and returns the first bytes too.
func unpacked(r io.Reader) (in *bufio.Reader, start []byte, err error) {
	in = bufio.NewReader(r)
	var plain io.Reader
	switch start, err = peek(in); {
	case err == nil && bytes.HasPrefix(start, []byte("\x1f\x8b")):
		plain, err = newGzipReader(in)
	case err == nil && bytes.HasPrefix(start, []byte(zstdMagic)):
		plain, err = newZstdReader(in)
	}
	if plain == nil || err != nil {
		return in, start, err
	}
	in = bufio.NewReader(plain)
	start, err = peek(in)
	return in, start, err
}

// plainText undoes UTF-16 and UTF-32, drops a byte order mark, and ends every line with a line feed.
func plainText(in *bufio.Reader) io.Reader {
	start, _ := in.Peek(4) // a shorter text has what it has
	decoder := encodingOf(start).NewDecoder()
	if bytes.HasPrefix(start, []byte(byteOrderMark)) {
		_, _ = in.Discard(len(byteOrderMark)) // they are buffered
	}
	return transform.NewReader(transform.NewReader(in, decoder), &lineFeeds{})
}

// PlainText returns a file's text as an import reads it.
func PlainText(data []byte) string {
	text, _ := io.ReadAll(plainText(bufio.NewReader(bytes.NewReader(data)))) // decoders replace what they cannot read
	return string(text)
}

func peek(in *bufio.Reader) ([]byte, error) {
	start, err := in.Peek(max(sqliteHeaderBytes, len(convertedMark)))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start, err
}

// encodingOf goes by the byte order mark, or by the zeros around JSON's first characters.
func encodingOf(start []byte) encoding.Encoding {
	switch s := string(start); {
	case s == "\xff\xfe\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case s == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case strings.HasPrefix(s, "\xff\xfe"), len(s) == 4 && s[1] == 0 && s[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(s, "\xfe\xff"), len(s) == 4 && s[0] == 0 && s[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop // so that bytes that are not UTF-8 are refused, and not replaced
}

type gzipReader struct{ r *gzip.Reader }

func newGzipReader(packed io.Reader) (io.Reader, error) {
	r, err := gzip.NewReader(packed)
	return gzipReader{r}, gzipFailure(err)
}

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	return n, gzipFailure(err)
}

func gzipFailure(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // a reader ends with io.EOF itself
		return err
	}
	var corrupt flate.CorruptInputError
	if errors.As(err, &corrupt) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) {
		return memory.Invalid("file", "its gzip data is damaged or truncated (%v)", err)
	}
	return fmt.Errorf("read gzip data: %w", err)
}

// lineFeeds turns CRLF and CR into LF. No JSON string holds either unescaped.
type lineFeeds struct{ afterCR bool }

func (l *lineFeeds) Reset() { l.afterCR = false }

func (l *lineFeeds) Transform(dst, src []byte, _ bool) (written, read int, _ error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		switch b := src[read]; {
		case b == '\r':
			dst[written], written = '\n', written+1
		case b != '\n' || !l.afterCR:
			dst[written], written = b, written+1
		}
		l.afterCR = src[read] == '\r'
	}
	return written, read, nil
}
