package openapi

import (
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	nameOrEmptyPattern = "^[a-z0-9_-]{0,64}$"
	countedPattern     = `^(stale|unscored|projects|types|tags|authors|months|ages)?(:[\s\S]*)?$`
	noControlPattern   = `^[^\x00-\x1f\x7f-\x9f]*$`
)

type properties = map[string]*jsonschema.Schema

// addRules states the rules of a body that its operation checks, since no tag can.
// Most are conditions, which generators of clients pass over, so that their types stay plain.
func addRules(op *api.Operation, body *jsonschema.Schema) {
	field := body.Properties
	if field["on_similar_threshold"] != nil {
		body.DependentRequired = map[string][]string{"on_similar_threshold": {"on_similar"}}
	}
	if field["ttl_seconds"] != nil {
		body.DependentSchemas = properties{"ttl_seconds": {Not: having("expires_at")}}
	}
	if p := field["provenance"]; p != nil {
		p.If, p.Then = &jsonschema.Schema{MinProperties: new(1)}, with("channel", oneOf(memory.ProvenanceChannels...))
	}
	switch op {
	case api.Update.Operation:
		body.AnyOf = api.Each([]string{"content", "tags", "metadata", "readers", "writers", "subjects", "project"}, having)
		field["project"].Pattern = nameOrEmptyPattern
		limited := func() *jsonschema.Schema {
			return &jsonschema.Schema{Not: &jsonschema.Schema{Contains: oneOf(memory.Everyone)}}
		}
		body.If, body.Then = with("readers", limited()), optional("writers", limited())
	case api.Merge.Operation, api.ApplyMerge.Operation:
		field["ids"].UniqueItems = true
	case api.ApplyRefile.Operation:
		field["moves"].UniqueItems = true
	case api.Close.Operation:
		body.If, body.Then = with("reopen", oneOf(true)), optional("reason", oneOf(""))
	case api.AppendTurns.Operation:
		body.If, body.Then = with("messages", &jsonschema.Schema{MaxItems: new(0)}), with("extract", oneOf(true))
		addMessageRules(field["messages"].Items)
	case api.SaveArtifact.Operation:
		field["digest"].Pattern = "^(" + memory.DigestPattern() + ")?$"
	case api.CreateToken.Operation:
		field["stores"].MinItems, field["agent"].Not = new(1), oneOf(memory.Everyone)
		field["agent"].Pattern, field["subject"].Pattern, field["label"].Pattern = noControlPattern, noControlPattern, noControlPattern
		body.If, body.Then = with("role", oneOf(memory.RoleAdmin)), &jsonschema.Schema{Not: having("subject")}
	}
}

// addMessageRules leaves a part's own fields open, since each model API has its own.
func addMessageRules(message *jsonschema.Schema) {
	field := message.Properties
	field["role"].MaxLength, field["name"].MaxLength = new(memory.MaxRoleChars), new(memory.MaxSpeakerChars)
	message.If, message.Else = having("type"), with("role", &jsonschema.Schema{Type: "string", MinLength: new(1)})
	message.DependentSchemas = properties{
		"id": optional("id", &jsonschema.Schema{Types: []string{"string", "number", "null"}, MaxLength: new(api.MaxMessageIDChars)}),
		"content": optional("content", &jsonschema.Schema{
			Types: []string{"string", "object", "array", "null"}, MaxLength: new(memory.MaxContentChars),
			Items: &jsonschema.Schema{Types: []string{"string", "object", "null"}},
		}),
	}
}

// having takes an object that has the field.
func having(name string) *jsonschema.Schema { return &jsonschema.Schema{Required: []string{name}} }

// with takes an object that has the field, with such a value.
func with(name string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Required: []string{name}, Properties: properties{name: value}}
}

// optional is like with, but also takes an object without the field.
func optional(name string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Properties: properties{name: value}}
}

func oneOf[T any](values ...T) *jsonschema.Schema {
	return &jsonschema.Schema{Enum: api.Each(values, func(value T) any { return value })}
}
