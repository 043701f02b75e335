package connect

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// entryDepth is the length of the path to a server's table. Nothing above it is rewritten.
const entryDepth = 2

var (
	errInline = errors.New("the servers are in one inline table; give each a [table] of its own")
	bareKey   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// toml is edited a statement at a time.
type toml struct{}

// A statement is a table's header, or a key with its value.
type statement struct {
	table, path []string // equal for a header
	start, end  int      // from the start of its line, to the end of its key or value
}

func (s statement) isHeader() bool { return len(s.table) == len(s.path) }

func (s statement) lineEnd(text string) int {
	return s.end + strings.IndexByte(text[s.end:], '\n') + 1
}

func (toml) decode(text string) (values map[string]any, err error) {
	err = gotoml.Unmarshal([]byte(text), &values)
	if bad, ok := errors.AsType[*gotoml.DecodeError](err); ok {
		line, column := bad.Position()
		err = fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return values, err
}

// statements lists those of a text that decodes.
func statements(text string) (all []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var keys []string
		var s statement
		for key := node.Key(); key.Next(); {
			raw := key.Node().Raw
			keys = append(keys, string(key.Node().Data))
			s.start, s.end = strings.LastIndexByte(text[:raw.Offset], '\n')+1, int(raw.Offset+raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			s.end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			table, keys = keys, nil
		}
		s.table, s.path = table, slices.Concat(table, keys)
		all = append(all, s)
	}
	return all
}

func sharedKeys(a, b []string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func (t toml) set(text string, path []string, value any) (string, error) {
	var neighbour statement
	for _, s := range statements(text) {
		shared := sharedKeys(s.path, path)
		if !s.isHeader() && shared == len(s.path) {
			return t.rewrite(text, s, path, plain(value))
		}
		if shared >= max(entryDepth, sharedKeys(neighbour.path, path)) && sharedKeys(s.table, path) == len(s.table) {
			neighbour = s
		}
	}
	if neighbour.path == nil {
		return appendTable(text, path[:entryDepth], nested(path[entryDepth:], value).(fields)), nil
	}
	at := neighbour.lineEnd(text)
	return text[:at] + marginAt(text, neighbour.start) + assignment(path[len(neighbour.table):], value) + "\n" + text[at:], nil
}

// rewrite changes a statement that holds the path, perhaps in an inline table. A nil value removes.
func (t toml) rewrite(text string, s statement, path []string, value any) (string, error) {
	if len(s.path) < entryDepth {
		return "", errInline
	}
	value = replaced(newDocument(t, text).get(s.path), path[len(s.path):], value)
	return text[:s.start] + marginAt(text, s.start) + assignment(s.path[len(s.table):], value) + text[s.end:], nil
}

func replaced(old any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	object, _ := old.(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	if object[path[0]] = replaced(object[path[0]], path[1:], value); object[path[0]] == nil {
		delete(object, path[0])
	}
	return object
}

func appendTable(text string, name []string, entry fields) string {
	if text != "" {
		text += "\n"
	}
	text += "[" + dotted(name) + "]\n"
	for _, f := range entry {
		text += assignment([]string{f.key}, f.value) + "\n"
	}
	return text
}

func (t toml) remove(text string, path []string) (string, error) {
	for _, s := range slices.Backward(statements(text)) {
		switch shared := sharedKeys(s.path, path); {
		case shared == len(path):
			before := text[:s.start]
			if s.isHeader() && strings.HasSuffix(before, "\n\n") {
				before = before[:len(before)-1]
			}
			text = before + text[s.lineEnd(text):]
		case shared == len(s.path) && !s.isHeader():
			return t.rewrite(text, s, path, nil)
		}
	}
	return text, nil
}

func assignment(keys []string, value any) string { return dotted(keys) + " = " + inline(value) }

func dotted(keys []string) string {
	keys = slices.Clone(keys)
	for i, key := range keys {
		if !bareKey.MatchString(key) {
			keys[i] = inline(key)
		}
	}
	return strings.Join(keys, ".")
}

// inline writes a value on one line. TOML reads JSON's strings, but for the DEL character.
func inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case fields, []string:
		return inline(plain(value))
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, assignment([]string{key}, value[key]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, element := range value {
			parts = append(parts, inline(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return strings.ReplaceAll(compactJSON(value), "\x7f", `\u007f`)
}
