// Package openapi describes the table of operations as JSON Schemas and as an OpenAPI document.
package openapi

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory/imagefile"
)

const description = "A memory server for AI agents. x-role is the least role that an operation needs. " +
	"A JSON body has at most 1,048,576 bytes, and a URL with the headers 65,536. " +
	"A text that is searched for, stored or used as a name must not be blank. Responses may gain fields."

type object = map[string]any

// Document returns what contracts/memweir-api/openapi.json must hold.
func Document() ([]byte, error) {
	schemas, failure := components{}, object{"$ref": "#/components/responses/Error"}
	paths := map[string]object{"/api/v2/openapi.json": {"get": object{
		"operationId": "getOpenApi", "summary": "This document", "security": []any{},
		"responses": object{"200": response("OK", object{"type": "object"}), "default": failure},
	}}}
	for _, op := range api.Operations {
		path, responses := "/api/v2"+op.Path, schemas.responses(op)
		responses["431"], responses["default"] = object{"$ref": "#/components/responses/HeadersTooLarge"}, failure
		described := object{"operationId": op.Name, "summary": op.Summary, "x-role": op.Role, "parameters": schemas.parameters(op), "responses": responses}
		if body := schemas.body(op); body != nil {
			described["requestBody"] = body
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(op.Method)] = described
	}
	refusal := response("A refusal, which changed nothing, or a fault", schemas.of(reflect.TypeFor[api.Error](), api.Field{}))
	refusal["headers"] = header("Retry-After", "integer", "With 429, the seconds to wait.")
	tooLarge := object{"description": "The URL and the headers are too long to be read", "content": object{"text/plain": object{}}}
	text, err := json.MarshalIndent(object{
		"openapi": "3.1.0", "info": object{"title": "memweir", "version": "2.0.0", "description": description},
		"security": []object{{"token": []any{}}}, "paths": paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"Error": refusal, "HeadersTooLarge": tooLarge}, "schemas": schemas,
		},
	}, "", " ")
	return append(text, '\n'), err
}

func (c components) parameters(op *api.Operation) []object {
	all := []object{}
	if op.InStore() {
		all = append(all, object{"name": "store", "in": api.InPath, "required": true, "schema": object{"type": "string", "pattern": namePattern}})
	}
	for _, f := range slices.Concat(op.FieldsIn(api.InPath), op.FieldsIn(api.InHeader), op.FieldsIn(api.InQuery)) {
		schema := c.field(f)
		if f.In == api.InHeader {
			schema.Pattern, schema.Description = api.KeyPattern.String(), "A repeat of the same request with the same key writes nothing more."
		}
		if f.In == api.InPath && strings.Contains(op.Path, "/modules/{"+f.Name+"}") {
			schema.Pattern = namePattern
		}
		if op == api.List.Operation && f.Name == "counted" {
			schema.Pattern = countedPattern
		}
		parameter := object{"name": f.Name, "in": f.In, "required": f.Required, "schema": schema}
		if f.IsJSON() {
			delete(parameter, "schema")
			parameter["content"] = inJSON(schema)
		}
		all = append(all, parameter)
	}
	return all
}

// body returns nil if the operation takes none.
func (c components) body(op *api.Operation) object {
	switch upload := op.FieldsIn(api.InUpload); {
	case op.Has(api.InBody):
		schema := c.request(op.FieldsIn(api.InBody))
		addRules(op, schema)
		return object{"required": len(schema.Required) > 0 || schema.AnyOf != nil, "content": inJSON(schema)}
	case len(upload) == 0:
		return nil
	case upload[0].Type == reflect.TypeFor[api.Upload]():
		return object{"required": true, "content": object{"application/octet-stream": object{}}}
	case op == api.AddImage.Operation:
		content := imageMedia()
		content["multipart/form-data"] = object{"schema": c.form(op, "application/octet-stream")}
		return object{"required": true, "content": content}
	default: // a module
		return object{"required": true, "content": object{
			"application/wasm":    object{},
			"multipart/form-data": object{"schema": c.form(op, "application/wasm"), "encoding": object{"config": object{"contentType": "application/json"}}},
		}}
	}
}

// form describes an upload that comes together with the query's parameters.
func (c components) form(op *api.Operation, mediaType string) *jsonschema.Schema {
	form, part := c.request(op.FieldsIn(api.InQuery)), op.FieldsIn(api.InUpload)[0].Name
	form.Properties[part], form.Required = &jsonschema.Schema{ContentMediaType: mediaType}, []string{part}
	return form
}

func imageMedia() object {
	media := object{}
	for _, contentType := range imagefile.ContentTypes {
		media[contentType] = object{}
	}
	return media
}

func (c components) responses(op *api.Operation) object {
	reply := c.of(op.Reply, api.Field{})
	switch {
	case op == api.GetHealth.Operation:
		return object{"200": response("OK", reply), "503": response("It cannot", reply)}
	case op == api.Create.Operation:
		created, skipped := response("Created", reply), c.of(op.Reply, api.Field{})
		reply.Properties["dedup_hit"].Const, skipped.Properties["dedup_hit"].Const = new(any(false)), new(any(true))
		skipped.Required = append(skipped.Required, "dedup_hit", "dedup_score", "dedup_threshold", "similar_existing")
		created["headers"] = header("Location", "string", "The memory's path.")
		return object{"201": created, "200": response("Skipped for a similar memory", c.ref("Deduplicated", skipped))}
	case op == api.CreateSection.Operation:
		created := response("Created", reply)
		created["headers"] = header("Location", "string", "The memory's path.")
		return object{"201": created, "200": response("It was there already", c.of(op.Reply, api.Field{}))}
	case op == api.CreateToken.Operation:
		return object{"201": response("Created", reply)}
	case op == api.GetImage.Operation:
		return object{
			"200": object{"description": "OK", "content": imageMedia(), "headers": header("ETag", "string", "Its SHA-256, in quotes.")},
			"304": object{"description": "If-None-Match has its ETag"},
		}
	case op.Has(api.InDownload):
		return object{"200": object{
			"description": "OK", "content": object{"application/x-ndjson": object{}},
			"headers": header(api.ReplyHeader, "string", "A JSON object that counts what the file holds."),
		}}
	}
	return object{"200": response("OK", reply)}
}

func response(description string, schema any) object {
	return object{"description": description, "content": inJSON(schema)}
}

func inJSON(schema any) object { return object{"application/json": object{"schema": schema}} }

func header(name, typ, description string) object {
	return object{name: object{"description": description, "schema": object{"type": typ}}}
}
