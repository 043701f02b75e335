package openapi

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const namePattern = "^[a-z0-9_-]{1,64}$"

// named are the types that have a schema of their own under components. Generated clients depend on these names.
var named = []reflect.Type{
	reflect.TypeFor[memory.Metadata](), reflect.TypeFor[memory.State](), reflect.TypeFor[memory.LinkType](),
	reflect.TypeFor[memory.Retirement](), reflect.TypeFor[memory.Link](), reflect.TypeFor[memory.Decision](),
	reflect.TypeFor[memory.Edit](), reflect.TypeFor[memory.Module](),
	reflect.TypeFor[api.Error](), reflect.TypeFor[api.Side](), reflect.TypeFor[api.Memory](), reflect.TypeFor[api.Rival](),
	reflect.TypeFor[api.ListedMemory](), reflect.TypeFor[api.LinkedMemory](), reflect.TypeFor[api.Hit](), reflect.TypeFor[api.Warnings](),
	reflect.TypeFor[api.Change](), reflect.TypeFor[api.SimilarExisting](), reflect.TypeFor[api.FactDecision](),
	reflect.TypeFor[api.PackItem](), reflect.TypeFor[api.DigestItem](), reflect.TypeFor[api.Health](), reflect.TypeFor[api.ModuleCalls](),
	reflect.TypeFor[api.Image](),
}

// customJSON are the types whose JSON does not follow from their Go type.
var customJSON = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[memory.Metadata](): {Type: "object", Description: "The caller's own keys: at most 262,144 bytes, and 64 levels deep."},
	reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
	reflect.TypeFor[json.RawMessage](): {},
	reflect.TypeFor[api.Nodes]():       {Type: "array", Items: &jsonschema.Schema{Type: "object", Description: "A node, as its parent is."}},
	reflect.TypeFor[api.NullString]():  {Types: []string{"string", "null"}},
	reflect.TypeFor[api.NullID]():      {Types: []string{"integer", "null"}},
}

var scalars = map[reflect.Kind]string{
	reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number",
}

// components collects the named schemas that a document refers to. A nil one has every schema spelled out in place.
type components map[string]*jsonschema.Schema

// Inline returns the schema of a request's field, with no reference in it.
func Inline(f api.Field) *jsonschema.Schema { return components(nil).field(f) }

func (c components) ref(name string, schema *jsonschema.Schema) *jsonschema.Schema {
	if c == nil {
		return schema
	}
	c[name] = schema
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

func (c components) field(f api.Field) *jsonschema.Schema {
	schema := c.of(f.Type, f)
	if f.Form == "start" || f.Form == "end" {
		f.Doc += " An ISO date or time (UTC without a zone), or an age such as 7d."
	}
	if f.Doc != "" {
		schema.Description = f.Doc
	}
	if schema.Default = json.RawMessage(f.Default); f.Default != "" && f.Type.Kind() == reflect.String {
		schema.Default = json.RawMessage(`"` + f.Default + `"`)
	}
	return schema
}

// of describes the type of a field, or of its entries.
func (c components) of(t reflect.Type, f api.Field) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Pointer:
		return c.of(t.Elem(), f)
	case f.Form == "entries":
		return &jsonschema.Schema{Type: "array", Items: c.request(api.FieldsOf(reflect.TypeFor[api.BatchEntry]())), MinItems: finite[int](f.Count.Min), MaxItems: finite[int](f.Count.Max)}
	case f.Form == "messages":
		return &jsonschema.Schema{Type: "array", Items: c.object(api.FieldsOf(reflect.TypeFor[api.SentMessage]())), MinItems: finite[int](f.Count.Min), MaxItems: finite[int](f.Count.Max)}
	case f.IsObjectList() && t.Kind() == reflect.Struct:
		return c.request(api.FieldsOf(t))
	case f.Form == "filter":
		return &jsonschema.Schema{Type: "object"}
	case f.Form == "start" || f.Form == "end":
		return &jsonschema.Schema{Type: "string", MinLength: new(1), Examples: []any{"2026-03-01", "7d"}}
	case t.Kind() == reflect.Int64 && f.IsID():
		return c.ref("Id", &jsonschema.Schema{Type: "integer", Minimum: new(1.0), Maximum: new(float64(memory.MaxID))})
	case slices.Contains(named, t):
		return c.ref(t.Name(), c.spelledOut(t, f))
	}
	return c.spelledOut(t, f)
}

func (c components) spelledOut(t reflect.Type, f api.Field) *jsonschema.Schema {
	if custom := customJSON[t]; custom != nil {
		return custom.CloneSchemas()
	}
	s := &jsonschema.Schema{Type: scalars[t.Kind()]}
	switch t.Kind() {
	case reflect.Struct:
		return c.reply(t)
	case reflect.Slice:
		s.Type, s.Items, s.MinItems, s.MaxItems = "array", c.of(t.Elem(), f), finite[int](f.Count.Min), finite[int](f.Count.Max)
	case reflect.Map:
		s.Type, s.AdditionalProperties, s.MaxProperties = "object", c.of(t.Elem(), f), finite[int](f.Count.Max)
		if s.MaxProperties != nil { // only a request's maps are bounded
			s.PropertyNames = &jsonschema.Schema{MinLength: new(1), MaxLength: new(api.MaxMapKeyChars)}
		}
	case reflect.String:
		s.MinLength, s.MaxLength = finite[int](f.Chars.Min), finite[int](f.Chars.Max)
		for _, value := range f.Enum {
			s.Enum = append(s.Enum, value)
		}
		if f.Form == "name" {
			s.Pattern = namePattern
		}
	default:
		s.Minimum, s.Maximum = finite[float64](f.Range.Min), finite[float64](f.Range.Max)
	}
	return s
}

// reply describes a struct that is sent. It may gain fields.
func (c components) reply(t reflect.Type) *jsonschema.Schema {
	fields := slices.Clone(api.FieldsOf(t))
	for i, f := range fields {
		fields[i].Required = !f.Omissible
	}
	s := c.object(fields)
	for _, f := range fields {
		if property := s.Properties[f.Name]; f.Required && f.Type.Kind() == reflect.Pointer || f.Form == "nullable" {
			property.Type, property.Types = "", []string{property.Type, "null"}
		}
	}
	return s
}

// request describes fields that are received, beside which no other is taken.
func (c components) request(fields []api.Field) *jsonschema.Schema {
	s := c.object(fields)
	s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	return s
}

func (c components) object(fields []api.Field) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, f := range fields {
		s.Properties[f.Name], s.PropertyOrder = c.field(f), append(s.PropertyOrder, f.Name)
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	return s
}

func finite[T int | float64](bound float64) *T {
	if math.IsInf(bound, 0) {
		return nil
	}
	return new(T(bound))
}
