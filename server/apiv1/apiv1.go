// Package apiv1 serves the frozen contract memora-api/v1. Each handler decodes,
// checks the contract's own bounds, calls the service once and renders.
package apiv1

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

const (
	apiVersion      = "v1"
	contractVersion = "1.0.1"
	searchMode      = "hybrid-v1"
	maxBodyBytes    = 65_536
)

var (
	projectChars = strictjson.Range{Min: 1, Max: 64}
	tagChars     = strictjson.Range{Min: 1, Max: 100}
)

type version1 struct {
	gate    wire.Gate
	version string
}

// Mount adds the three routes. Health reports version as the server's own.
func Mount(router *echo.Echo, gate wire.Gate, version string) {
	v := version1{gate, version}
	router.GET("/api/v1/:store/health", gate.RequireUncounted(memory.RoleRead, v.health))
	router.POST("/api/v1/:store/search", gate.RequireUncounted(memory.RoleRead, v.search))
	router.POST("/api/v1/:store/absorb", gate.RequireUncounted(memory.RoleWrite, v.absorb))
}

func readRequest[T any](c echo.Context, decode func([]byte) (T, error)) (request T, err error) {
	body, err := wire.ReadBody(c, maxBodyBytes)
	if err != nil {
		return request, err
	}
	return decode(body)
}

// withinRate runs an operation, unless the token is over its rate. The contract puts a 400 before a 429, so
// even then the service sees the request, but under a context that has ended: it validates, and commits nothing.
func withinRate[Request, Result any](gate wire.Gate, c echo.Context, op api.Typed[Request, Result], request Request) (none Result, _ error) {
	client, limited := gate.Client(wire.CallOf(c)), gate.Count(c)
	if limited == nil {
		return op.Call(c.Request().Context(), client, request)
	}
	ended, end := context.WithCancel(c.Request().Context())
	end()
	if _, err := op.Call(ended, client, request); api.CodeOf(err) == api.BadRequest {
		return none, err
	}
	return none, limited
}
