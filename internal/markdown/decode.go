package markdown

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// unreadField keeps the lines of front matter that cannot be parsed.
	unreadField = "front_matter"
	// maxFieldDepth also ends an alias that holds itself.
	maxFieldDepth = 16
)

var (
	fieldLine  = lazy.Regexp(`^([\pL\pN_][\pL\pN_ .-]*):(?:\s+(.*))?$`)
	fieldStart = lazy.Regexp(`(?m)^[^\s#\]}-]`)
	// hashTags is how people list tags, though YAML takes it for a comment.
	hashTags = lazy.Regexp(`(?mi)^(tags?:[ \t]+)(#[\pL\pN_][\pL\pN_/#, -]*)$`)

	errNoFields = errors.New("not fields that metadata can hold")
)

// decodeYAML reads what it can, field by field if need be. Two rules with prose between them are no front matter.
func (r *reader) decodeYAML(text string) (values map[string]any, isFrontMatter bool) {
	text = hashTags().ReplaceAllString(text, `$1"$2"`)
	if values, err := newYAMLDecoder().decode(text); err == nil {
		return values, true
	}
	values, decoder := map[string]any{}, newYAMLDecoder()
	var unread string
	for _, entry := range entriesOf(text) {
		one, err := decoder.decode(entry)
		switch line := fieldLine().FindStringSubmatch(strings.TrimSpace(entry)); {
		case err == nil:
			maps.Copy(values, one)
		case line != nil: // such as a title with a colon in it
			values[line[1]] = line[2]
		default:
			unread += entry
		}
	}
	if unread != "" && (!strings.Contains(text, ":") || strings.Contains(strings.TrimSpace(text), "\n\n") && hasProse(unread)) {
		return nil, false
	}
	r.keepUnread(values, unread)
	return values, true
}

// entriesOf cuts YAML before each line that starts a field of the top level.
func entriesOf(text string) (entries []string) {
	last := 0
	for _, at := range append(fieldStart().FindAllStringIndex(text, -1), []int{len(text)}) {
		if entry := text[last:at[0]]; strings.TrimSpace(entry) != "" {
			entries = append(entries, entry)
		}
		last = at[0]
	}
	return entries
}

// hasProse reports whether a line at the margin is no field.
func hasProse(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" && line[0] != ' ' && line[0] != '\t' && !fieldLine().MatchString(line) {
			return true
		}
	}
	return false
}

func (r *reader) keepUnread(values map[string]any, unread string) {
	r.warn("The front matter cannot be parsed as a whole. What is no field of it is kept in metadata.%s.", unreadField)
	if unread != "" {
		values[unreadField] = strings.TrimSpace(unread)
	}
}

func (r *reader) decodeTOML(text string) (values map[string]any, isFrontMatter bool) {
	var decoded map[string]any
	if toml.Unmarshal([]byte(text), &decoded) == nil {
		if metadata, err := memory.NewMetadata(decoded); err == nil {
			return metadata.Fields(), true
		}
	}
	values = map[string]any{}
	r.keepUnread(values, text)
	return values, true
}

// A yamlDecoder makes JSON's values of YAML's, up to a size, since aliases can multiply a text.
type yamlDecoder struct{ bytesLeft int }

func newYAMLDecoder() *yamlDecoder { return &yamlDecoder{2 * maxFrontMatterBytes} }

func (d *yamlDecoder) decode(text string) (map[string]any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errNoFields
	}
	return d.mapping(document.Content[0], 0)
}

func (d *yamlDecoder) mapping(node *yaml.Node, depth int) (_ map[string]any, err error) {
	values := map[string]any{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if d.bytesLeft -= len(key.Value); key.Kind != yaml.ScalarNode {
			return nil, errNoFields
		}
		if values[key.Value], err = d.value(node.Content[i+1], depth+1); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (d *yamlDecoder) value(node *yaml.Node, depth int) (_ any, err error) {
	if d.bytesLeft -= 1 + len(node.Value); d.bytesLeft < 0 || depth > maxFieldDepth {
		return nil, errNoFields
	}
	switch node.Kind {
	case yaml.AliasNode:
		return d.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return d.mapping(node, depth)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = d.value(node.Content[i], depth+1)
		}
		return list, err
	}
	return scalar(node), nil
}

// scalar keeps a number's spelling, so that version 1.10 is not 1.1. One that JSON spells otherwise, such as 007, is text.
func scalar(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		var number json.Number
		if json.Unmarshal([]byte(node.Value), &number) == nil && number.String() == node.Value && number != "" {
			return number
		}
	}
	return strings.ToValidUTF8(node.Value, "\ufffd")
}
