package memory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Metadata is a JSON object in canonical form: compact, with sorted keys and
// numbers spelled as they were given. The zero value is the empty object.
type Metadata struct {
	text string
	keys *metadataKeys // nil if it has none of them
}

type metadataKeys struct {
	typ, claimKey, thread    string
	heading, session         string
	staleAfter, lastOccurred time.Time
	occurred                 occurrence
	turn                     turnKeys
}

// ParseMetadata checks a JSON object and brings it into canonical form.
func ParseMetadata(data []byte) (Metadata, error) {
	if !json.Valid(data) {
		return Metadata{}, Invalid("metadata", "must be a JSON object, such as {\"type\": \"todo\"}")
	}
	fields, ok := decodeExact(data).(map[string]any)
	if !ok {
		return Metadata{}, Invalid("metadata", "must be a JSON object")
	}
	return NewMetadata(fields)
}

// NewMetadata returns the metadata that holds the fields.
func NewMetadata(fields map[string]any) (Metadata, error) {
	if len(fields) == 0 {
		return Metadata{}, nil
	}
	if depth(fields) > MaxMetadataDepth {
		return Metadata{}, Invalid("metadata", "is nested more than %d levels deep", MaxMetadataDepth)
	}
	text, err := EncodeJSON(fields)
	if err != nil {
		return Metadata{}, Invalid("metadata", "%v", err)
	}
	if len(text) > MaxMetadataBytes {
		return Metadata{}, Invalid("metadata", "has %d bytes; the limit is %d", len(text), MaxMetadataBytes)
	}
	return StoredMetadata(string(text)), nil
}

// StoredMetadata wraps text that an earlier Metadata.String returned.
func StoredMetadata(text string) Metadata {
	if text == "" || text == "{}" {
		return Metadata{}
	}
	m := Metadata{text: text}
	if slices.ContainsFunc([]string{`"type":`, `"claim_key":`, `"stale_after":`, `"thread":`, `occurred_at":`, `"heading_path":`}, func(key string) bool { return strings.Contains(text, key) }) {
		fields := m.Fields()
		turn := turnKeysOf(fields)
		m.keys = &metadataKeys{typ: asText(fields["type"]), claimKey: asText(fields["claim_key"]), heading: cmp.Or(turn.speaker, headingOf(fields)), turn: turn,
			session: asText(fields["session"]), thread: asText(fields["thread"]), staleAfter: parseTime(asText(fields["stale_after"])),
			occurred: parseOccurrence(asText(fields["occurred_at"])), lastOccurred: parseTime(asText(fields[LastOccurredAt]))}
	}
	return m
}

// String returns the canonical JSON.
func (m Metadata) String() string {
	if m.text == "" {
		return "{}"
	}
	return m.text
}

// Equal reports whether both hold the same object.
func (m Metadata) Equal(other Metadata) bool { return m.text == other.text }

// Fields returns a new map of the object, with numbers as json.Number.
func (m Metadata) Fields() map[string]any {
	fields, _ := decodeExact([]byte(m.String())).(map[string]any)
	return fields
}

// Text returns the field if it is a string, and "" otherwise.
func (m Metadata) Text(key string) string {
	if m.text == "" {
		return ""
	}
	text, _ := m.Fields()[key].(string)
	return text
}

// Type says what the memory is, such as "todo". It is "" for a plain fact.
func (m Metadata) Type() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.typ
}

// ClaimKey names the one thing that the memory states a value for, or is "".
func (m Metadata) ClaimKey() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.claimKey
}

// Thread names the conversation that the memory is a turn of, or is "".
func (m Metadata) Thread() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.thread
}

// Supersedes returns the ids in metadata.supersedes, which is one id or a list of them.
func (m Metadata) Supersedes() ([]int64, error) {
	const field = "metadata.supersedes"
	value := m.Fields()["supersedes"]
	values, isList := value.([]any)
	if !isList && value != nil {
		values = []any{value}
	}
	if len(values) > MaxNamedTargets {
		return nil, Invalid(field, "names %d memories; the limit is %d", len(values), MaxNamedTargets)
	}
	var ids []int64
	for _, value := range values {
		id, err := strconv.ParseInt(asText(value), 10, 64)
		if err != nil || id < 1 || id > MaxID {
			return nil, Invalid(field, "must be a memory id or a list of ids, such as [7, 12]")
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// CheckReserved refuses the keys that no memory may have.
func (m Metadata) CheckReserved() error {
	if _, found := m.Fields()["import_attempt"]; found {
		return Invalid("metadata.import_attempt", "this key is reserved")
	}
	return nil
}

// CheckGiven refuses metadata that a caller may not write.
func (m Metadata) CheckGiven() error {
	if err := m.CheckReserved(); err != nil {
		return err
	}
	if m.Fields()["stale_after"] != nil && m.StaleAfter().IsZero() {
		return Invalid("metadata.stale_after", "must be a date or time, such as 2027-03-01 or 2027-03-01T12:00:00Z")
	}
	switch m.Fields()["claim_key"].(type) {
	case nil, string, json.Number:
	default:
		return Invalid("metadata.claim_key", "must be a string")
	}
	_, err := m.Supersedes()
	return err
}

// MarshalJSON implements json.Marshaler.
func (m Metadata) MarshalJSON() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalJSON implements json.Unmarshaler. It takes null for the empty object.
func (m *Metadata) UnmarshalJSON(data []byte) (err error) {
	if string(data) == "null" {
		*m = Metadata{}
		return nil
	}
	*m, err = ParseMetadata(data)
	return err
}

// EncodeJSON is json.Marshal without the escapes for HTML, which would swell stored text sixfold.
func EncodeJSON(value any) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// decodeExact decodes JSON without rounding its numbers. It returns nil for anything else.
func decodeExact(data []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// asText spells a decoded JSON value: a string as itself, null as "", the rest as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	text, _ := EncodeJSON(value) // what was decoded can be encoded
	return string(text)
}

func depth(value any) int {
	deepest := 0
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	case []any:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	default:
		return 0
	}
	return deepest + 1
}
