// Package api defines each operation once: its request, its reply, its route and its role. The v2 routes,
// the OpenAPI document, the HTTP client and the MCP schemas are derived from that. It does no I/O.
//
// A list in a reply is never null. Field describes the tags of a request's fields.
package api

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// MaxBodyBytes bounds the JSON of a request over HTTP.
const MaxBodyBytes = 1 << 20

// A Client runs operations as one caller on one store, in this process or on a server.
type Client interface {
	// Do takes pointers to the operation's request and reply, and may change both. Use Typed.Call.
	Do(ctx context.Context, op *Operation, request, reply any) error
}

// An Operation is one row of the table.
type Operation struct {
	Name    string
	Method  string
	Path    string // below /api/v2, with {parameters}
	Role    memory.Role
	Summary string

	Request, Reply reflect.Type
	Fields         []Field // of the request
}

// Has reports whether the request has a field in that place.
func (op *Operation) Has(place Place) bool {
	return slices.ContainsFunc(op.Fields, func(f Field) bool { return f.In == place })
}

// FieldsIn returns the request's fields in that place.
func (op *Operation) FieldsIn(place Place) []Field {
	return slices.DeleteFunc(slices.Clone(op.Fields), func(f Field) bool { return f.In != place })
}

// InStore reports whether the operation is about one store.
func (op *Operation) InStore() bool { return strings.HasPrefix(op.Path, "/{store}") }

// Typed is an operation with its types.
type Typed[Request, Reply any] struct{ *Operation }

// Call runs the operation.
func (t Typed[Request, Reply]) Call(ctx context.Context, client Client, request Request) (reply Reply, err error) {
	err = client.Do(ctx, t.Operation, &request, &reply)
	return reply, err
}

// None is the request of an operation that takes nothing.
type None struct{}

// define adds a row to Operations. The route is a method and a path.
func define[Request, Reply any](name, route string, role memory.Role, summary string) Typed[Request, Reply] {
	op := &Operation{Name: name, Role: role, Summary: summary, Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Reply]()}
	op.Method, op.Path, _ = strings.Cut(route, " ")
	op.Fields = listFields(op.Request)
	hasJSONBody := op.Method != http.MethodGet && op.Method != http.MethodDelete && !op.Has(InUpload)
	for i, f := range op.Fields {
		switch {
		case strings.Contains(op.Path, "{"+f.Name+"}"):
			op.Fields[i].In, op.Fields[i].Required = InPath, true
		case f.In == InBody && !hasJSONBody:
			op.Fields[i].In = InQuery
		}
	}
	Operations = append(Operations, op)
	return Typed[Request, Reply]{op}
}
