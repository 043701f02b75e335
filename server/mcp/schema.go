package mcp

import (
	"context"
	"maps"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An effect is the most that a tool does to a store.
type effect int

const (
	reads effect = iota
	adds
	changes
)

type tool struct {
	name, help string
	effect     effect
	params     []param
	run        func(call, context.Context) (any, error)
}

// describe returns the tool's entry in tools/list, which has the rare params only in the full profile.
func (t tool) describe(full bool) *sdk.Tool {
	properties, required := object{}, []string{}
	for _, p := range t.params {
		if full || !p.rare {
			properties[p.name] = p.schema()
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

func (p param) schema() object {
	schema := maps.Clone(p.kind.schema)
	if p.help != "" {
		schema["description"] = p.help
	}
	return schema
}

func rarely(params ...param) []param {
	params = slices.Clone(params)
	for i := range params {
		params[i].rare = true
	}
	return params
}
