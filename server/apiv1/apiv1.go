// Package apiv1 serves the frozen contract memora-api/v1. Each handler decodes,
// checks the contract's own bounds, calls the service once and renders.
package apiv1

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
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

type api struct {
	gate    wire.Gate
	service *service.Service
	version string
}

// Mount adds the three routes. Health reports version as the server's own.
func Mount(router *echo.Echo, gate wire.Gate, version string) {
	a := api{gate: gate, service: gate.Service, version: version}
	router.GET("/api/v1/:store/health", gate.RequireUncounted(memory.RoleRead, a.health))
	router.POST("/api/v1/:store/search", gate.RequireUncounted(memory.RoleRead, a.search))
	router.POST("/api/v1/:store/absorb", gate.RequireUncounted(memory.RoleWrite, a.absorb))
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
func withinRate[Request, Result any](gate wire.Gate, c echo.Context, request Request,
	operation func(context.Context, memory.Caller, string, Request) (Result, error),
) (none Result, _ error) {
	call, limited := wire.CallOf(c), gate.Count(c)
	if limited == nil {
		return operation(c.Request().Context(), call.Caller, call.Store, request)
	}
	ended, end := context.WithCancel(c.Request().Context())
	end()
	if _, err := operation(ended, call.Caller, call.Store, request); service.Code(err) == "bad_request" {
		return none, err
	}
	return none, limited
}

// orEmpty keeps a list from being sent as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
