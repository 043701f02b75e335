package transfer

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/memweir/memweir/internal/memory"
)

// DocumentText returns the text of a Markdown file in any encoding that an import reads, and refuses what an import
// would. UTF-8 stays as it is, with its byte order mark and line ends, so that it reads back byte for byte.
func DocumentText(data []byte) (string, error) {
	text := PlainText(data)
	legacy, err := inWindows1252(strings.NewReader(text))
	switch {
	case err != nil:
		return "", err
	case legacy:
		return charmap.Windows1252.NewDecoder().String(text)
	case encodingOf(data[:min(len(data), 4)]) == encoding.Nop:
		return string(data), nil
	case strings.ContainsRune(text, utf8.RuneError):
		return "", memory.Invalid("file", "its UTF-16 or UTF-32 is damaged or truncated; save it as UTF-8")
	}
	return text, nil
}
