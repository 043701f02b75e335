package cases

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads a JSON list of cases, or one case after another as in JSON Lines. The file is UTF-8 or UTF-16.
// An error names the line, or else the case and its field.
func Parse(file []byte) ([]Case, error) {
	text, err := asUTF8(file)
	if err != nil {
		return nil, err
	}
	values, err := split(text)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New(`holds no cases; one looks like {"name": "...", "input": {}, "want": {"verdict": "pass"}}`)
	}
	all, errs := make([]Case, len(values)), make([]error, len(values))
	for i, value := range values {
		all[i], errs[i] = parseCase(fmt.Sprintf("case %d", i+1), value)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return all, nil
}

func parseCase(position string, value json.RawMessage) (c Case, err error) {
	var w written
	if err = decodeStrictly("", value, &w); err == nil {
		c, err = w.asCase()
	}
	if err != nil && w.Name != "" {
		return c, fmt.Errorf("%s (%.80q): %w", position, w.Name, err)
	} else if err != nil {
		return c, fmt.Errorf("%s: %w", position, err)
	}
	c.name = cmp.Or(c.name, position)
	return c, nil
}

// asUTF8 knows UTF-16 without a byte order mark by its first character, which in JSON is ASCII.
func asUTF8(file []byte) ([]byte, error) {
	var unmarked transform.Transformer = transform.Nop
	if len(file) >= 2 && file[0] == 0 {
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	} else if len(file) >= 2 && file[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), file)
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d: is neither UTF-8 nor UTF-16 text; save the file as UTF-8", i+1)
		}
	}
	return text, err
}

// split returns the values of the text, with the items of a list in place of the list.
func split(text []byte) (values []json.RawMessage, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var value json.RawMessage
		start := int(decoder.InputOffset())
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, syntaxError(text, start)
		}
		var items []json.RawMessage
		if value[0] != '[' || json.Unmarshal(value, &items) != nil {
			items = []json.RawMessage{value}
		}
		values = append(values, items...)
	}
}

// syntaxError reads the bad value again, because a Decoder's offsets are not those of its input.
func syntaxError(text []byte, start int) error {
	err := json.Unmarshal(text[start:], new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		start += max(0, int(syntax.Offset)-1)
	}
	line := 1 + bytes.Count(text[:start], []byte("\n"))
	return fmt.Errorf("line %d: %w (JSON has double quotes, no comments, and no comma after a last item)", line, err)
}
