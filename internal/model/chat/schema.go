package chat

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Schema is the text of a JSON Schema. Those made here keep to what both providers enforce.
type Schema string

// The schemas of plain values.
const (
	String  Schema = `{"type":"string"}`
	Integer Schema = `{"type":"integer"}`
	Boolean Schema = `{"type":"boolean"}`
)

// MarshalJSON returns the schema as it is.
func (s Schema) MarshalJSON() ([]byte, error) { return []byte(s), nil }

// A Field is a member of an Object.
type Field struct {
	name   string
	schema Schema
}

// Named returns a field of this schema.
func (s Schema) Named(name string) Field { return Field{name, s} }

// Object requires all of its fields, and allows no other. A model writes them in this order.
func Object(fields ...Field) Schema {
	var names, properties []string
	for _, f := range fields {
		names, properties = append(names, f.name), append(properties, quoted(f.name)+":"+string(f.schema))
	}
	return Schema(fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), quoted(names...)))
}

// Array is a list of any length.
func Array(items Schema) Schema { return `{"type":"array","items":` + items + `}` }

// Enum is one of some strings.
func Enum(choices ...string) Schema {
	return Schema(`{"type":"string","enum":[` + quoted(choices...) + `]}`)
}

// quoted returns JSON strings with commas between them.
func quoted(texts ...string) string {
	list, _ := json.Marshal(append([]string{}, texts...)) // strings always encode
	return string(list[1 : len(list)-1])
}
