package mcp

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/api/openapi"
)

// An effect is the most that a tool does to a store.
type effect int

const (
	reads effect = iota
	adds
	changes
)

// A tool maps arguments, whose names are promised, onto operations.
type tool struct {
	name, help string
	effect     effect
	handler    handler
	params     []param
}

// A handler takes its arguments as a struct, which usually embeds an operation's request.
type handler struct {
	fields []api.Field
	// run has decode fill a pointer to that struct.
	run func(ctx context.Context, session Session, decode func(arguments any) error) (any, error)
}

func handle[Arguments any](run func(Session, context.Context, Arguments) (any, error)) handler {
	return handler{api.FieldsOf(reflect.TypeFor[Arguments]()), func(ctx context.Context, session Session, decode func(any) error) (any, error) {
		var arguments Arguments
		if err := decode(&arguments); err != nil {
			return nil, err
		}
		return run(session, ctx, arguments)
	}}
}

// A param offers one field of a handler's arguments. The field's Go type and tags give its schema and its check.
type param struct {
	name string
	// field is the field's name, if that differs. Of two params for one field, the later counts.
	field string
	help  string
	// required params must be given. rare ones are always accepted, but listed only in the full profile.
	required, rare bool
	// choices, if any, are the only values that it takes.
	choices []string
	entries entries
}

// entries says what a list holds.
type entries int

const (
	names       entries = iota // A text given for the list has commas between them.
	soughtNames                // Also, an empty one is left out, where a write would refuse it.
	sentences                  // A text given for the list is one entry, whatever commas it has.
)

func rarely(params ...param) []param {
	return api.Each(params, func(p param) param { p.rare = true; return p })
}

// fieldOf returns the param's field, under the param's name. It panics if there is none, so that the server does not start.
func (t tool) fieldOf(p param) api.Field {
	f := t.handler.fields[slices.IndexFunc(t.handler.fields, func(f api.Field) bool { return f.Name == cmp.Or(p.field, p.name) })]
	if f.Name = p.name; p.choices != nil {
		f.Enum = p.choices
	}
	return f
}

// describe returns the tool's entry in tools/list, which has the rare params only in the full profile.
func (t tool) describe(full bool) *sdk.Tool {
	properties, required := map[string]*jsonschema.Schema{}, []string{}
	for _, p := range t.params {
		if schema := plain(openapi.Inline(t.fieldOf(p))); full || !p.rare {
			schema.Description, properties[p.name] = p.help, schema
		}
		if p.required {
			required = append(required, p.name)
		}
	}
	return &sdk.Tool{
		Name: t.name, Description: t.help,
		InputSchema: object{"type": "object", "properties": properties, "required": required},
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, IdempotentHint: t.effect == reads,
			DestructiveHint: new(t.effect == changes), OpenWorldHint: new(false),
		},
	}
}

// plain keeps only types and choices: every word costs a model context, and some clients refuse other keywords.
func plain(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	return &jsonschema.Schema{Type: schema.Type, Enum: schema.Enum, Items: plain(schema.Items)}
}
