package apiv2

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

const maxBodyBytes = 1 << 20

// The service bounds texts, lists and counts. These only keep out what it would take for "not given".
var (
	anyText  = strictjson.Range{Min: 0, Max: maxBodyBytes}
	someText = strictjson.Range{Min: 1, Max: maxBodyBytes}
	anyCount = strictjson.Range{Min: 0, Max: maxBodyBytes}
	idRange  = strictjson.Range{Min: 1, Max: memory.MaxID}
)

// A request collects the faults of its path, query and body, so that a handler reads straight through and then asks err.
type request struct {
	wire.Call
	echo   echo.Context
	query  *query
	object *strictjson.Object // nil until the body is read
	status int                // of the answer
}

func newRequest(c echo.Context, call wire.Call, params []string) (*request, error) {
	q, err := parseQuery(c.Request().URL.RawQuery, params)
	return &request{Call: call, echo: c, query: q, status: http.StatusOK}, err
}

func (r *request) ctx() context.Context { return r.echo.Request().Context() }

func (r *request) key() string {
	header := r.echo.Request().Header
	key := header.Get("Idempotency-Key")
	if slices.ContainsFunc(header.Values("Idempotency-Key"), func(other string) bool { return other != key }) {
		r.query.Note(memory.Invalid("Idempotency-Key", "is given more than once"))
	}
	return key
}

func (r *request) err() error {
	if r.query.err != nil || r.object == nil {
		return r.query.err
	}
	return r.object.Err()
}

// id returns a memory id from the path.
func (r *request) id(name string) int64 {
	id, err := strconv.ParseInt(r.echo.Param(name), 10, 64)
	if err != nil || id < 1 || id > memory.MaxID {
		r.query.Note(memory.Invalid(name, "must be a memory's id, an integer from 1 to %d", int64(memory.MaxID)))
	}
	return id
}

// body reads a JSON object that may have only the known fields. No body stands for an empty object.
func (r *request) body(known ...string) *strictjson.Object {
	body, err := wire.ReadBody(r.echo, maxBodyBytes)
	r.query.err = cmp.Or(err, r.query.err)
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}")
	}
	r.object = strictjson.Parse(body, known...)
	return r.object
}

// refuseBody is for a write that takes no field, since ignoring one could do more than was asked.
func (r *request) refuseBody() { r.body() }

// call runs an operation and renders its result, unless the request has a fault.
func call[Request, Result, View any](r *request, operation func(context.Context, memory.Caller, string, Request) (Result, error),
	request Request, render func(Result) View,
) (any, error) {
	if err := r.err(); err != nil {
		return nil, err
	}
	result, err := operation(r.ctx(), r.Caller, r.Store, request)
	if err != nil {
		return nil, err
	}
	return render(result), nil
}

func asIs[T any](result T) T { return result }

// orEmpty keeps a list from being sent as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
