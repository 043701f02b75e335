// Package apiv2 serves the table of operations in REST style, as contracts.OpenAPI describes it.
package apiv2

import (
	"fmt"
	"net/http"
	"path"
	"reflect"
	"regexp"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/contracts"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/server/wire"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// Mount adds the routes. Health reports version as the server's own.
func Mount(router *echo.Echo, gate wire.Gate, version string) {
	router.GET("/api/v2/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, contracts.OpenAPI) })
	for _, op := range api.Operations {
		serve := route{op, gate, version}.serve
		handler := gate.Require(op.Role, serve)
		if !op.InStore() {
			handler = gate.RequireToken(op.Role, serve)
		} else if op == api.GetHealth.Operation {
			handler = gate.RequireUncounted(op.Role, serve)
		}
		if op.Path == api.Get.Path {
			handler = exceptBatch(handler)
		}
		router.Add(op.Method, "/api/v2"+pathParameter.ReplaceAllString(op.Path, ":$1"), handler)
	}
}

// exceptBatch refuses /memories/batch, which the router takes for /memories/{id} under any method that only the latter has.
func exceptBatch(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Param("id") != path.Base(api.CreateBatch.Path) {
			return next(c)
		}
		c.Response().Header().Set(echo.HeaderAllow, api.CreateBatch.Method)
		return echo.ErrMethodNotAllowed
	}
}

type route struct {
	op      *api.Operation
	gate    wire.Gate
	version string
}

func (r route) serve(c echo.Context, call wire.Call) error {
	request, reply := reflect.New(r.op.Request).Interface(), reflect.New(r.op.Reply).Interface()
	in := input{echo: c, op: r.op, store: call.Store}
	err := in.decode(request)
	if err == nil {
		err = r.gate.Client(call).Do(c.Request().Context(), r.op, request, reply)
	}
	switch {
	case in.upload != nil && in.upload.Err() != nil: // whatever a parser has made of that
		return in.upload.Err()
	case err != nil || r.op.Has(api.InDownload):
		return err
	}
	return r.send(c, call.Store, reply)
}

// send answers with 200, but for the replies that have a status of their own.
func (r route) send(c echo.Context, store string, reply any) error {
	status, logged := http.StatusOK, error(nil)
	switch reply := reply.(type) {
	case *api.Created:
		c.Response().Header().Set(echo.HeaderLocation, fmt.Sprintf("/api/v2/%s/memories/%d", store, reply.Memory.ID))
		if reply.Decision.Stored {
			status = http.StatusCreated
		}
	case *api.NewToken:
		status = http.StatusCreated
	case *api.Health:
		if reply.Version, logged = r.version, reply.Cause; reply.Status != api.StatusOK {
			status = http.StatusServiceUnavailable
		}
	}
	if err := wire.JSON(c, status, reply); err != nil {
		return err
	}
	return logged // the response has gone, so this reaches only the log
}
