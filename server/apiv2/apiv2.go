// Package apiv2 serves every operation in REST style, as contracts.OpenAPI describes.
// Each handler decodes, calls the service and renders a view.
package apiv2

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/contracts"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/wire"
)

type api struct {
	service *service.Service
	version string
}

// A handler returns the body of its answer, or nil if it has answered by itself.
type handler func(*request) (any, error)

type route struct {
	method, path string
	role         memory.Role
	handle       handler
	params       []string // all that its query string may have
}

func (a api) routes() []route {
	const read, write, admin = memory.RoleRead, memory.RoleWrite, memory.RoleAdmin
	paged := slices.Concat([]string{"limit", "offset"}, filterFields)
	return []route{
		{http.MethodGet, "/stats", read, a.stats, nil},
		{http.MethodPost, "/search", read, a.search, nil},
		{http.MethodPost, "/context", read, a.contextPack, nil},
		{http.MethodPost, "/absorb", write, a.absorb, nil},

		{http.MethodGet, "/memories", read, a.list, slices.Concat([]string{"cursor", "contains"}, paged)},
		{http.MethodPost, "/memories", write, a.create, nil},
		{http.MethodGet, "/memories/:id", read, a.get, []string{"follow", "as_of"}},
		{http.MethodPatch, "/memories/:id", write, a.update, nil},
		{http.MethodDelete, "/memories/:id", write, a.delete, []string{"reason"}},
		{http.MethodPost, "/memories/:id/restore", write, a.restore, nil},
		{http.MethodGet, "/memories/:id/history", read, a.history, []string{"limit", "cursor"}},
		{http.MethodGet, "/memories/:id/links", read, a.links, nil},
		{http.MethodPost, "/memories/:id/links", write, a.link, nil},
		{http.MethodDelete, "/memories/:id/links/:to", write, a.unlink, []string{"type"}},
		{http.MethodGet, "/conflicts", read, a.conflicts, paged},
		{http.MethodPost, "/conflicts/resolve", write, a.resolve, nil},
		{http.MethodGet, "/duplicates", read, a.duplicates, duplicatesParams},
		{http.MethodPost, "/merge", write, a.merge, nil},

		{http.MethodPost, "/memories/:id/purge", admin, a.purge, nil},
		{http.MethodPost, "/import", admin, a.importFile, []string{"strategy", "project", "hints", "dry_run", "skip_invalid", "date_order"}},
		{http.MethodPost, "/import/undo", admin, a.undo, nil},
		{http.MethodGet, "/export", admin, a.export, []string{"vectors"}},
		{http.MethodPost, "/sweep", admin, a.sweep, nil},

		{http.MethodGet, "/modules", admin, a.modules, nil},
		{http.MethodPut, "/modules/:name", admin, a.deployModule, candidateFields},
		{http.MethodDelete, "/modules/:name", admin, a.removeModule, nil},
		{http.MethodPost, "/modules/:name/rollback", admin, a.rollbackModule, nil},
		{http.MethodPost, "/modules/:name/replay", admin, a.replayModule, candidateFields},
		{http.MethodGet, "/modules/:name/logs", admin, a.moduleLogs, []string{"limit"}},
		{http.MethodGet, "/module-logs", admin, a.moduleLogs, []string{"limit"}},
	}
}

// Mount adds the routes. Health reports version as the server's own.
func Mount(router *echo.Echo, gate wire.Gate, version string) {
	a := api{service: gate.Service, version: version}
	router.GET("/api/v2/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, contracts.OpenAPI) })
	router.GET("/api/v2/stores", gate.RequireToken(serve(a.stores, nil)))
	router.GET("/api/v2/:store/health", gate.RequireUncounted(memory.RoleRead, serve(a.health, nil)))
	for _, r := range a.routes() {
		router.Add(r.method, "/api/v2/:store"+r.path, gate.Require(r.role, serve(r.handle, r.params)))
	}
}

func serve(handle handler, params []string) func(echo.Context, wire.Call) error {
	return func(c echo.Context, call wire.Call) error {
		r, err := newRequest(c, call, params)
		if err != nil {
			return err
		}
		body, err := handle(r)
		if err != nil || body == nil {
			return wire.WithRetry(err)
		}
		return wire.JSON(c, r.status, body)
	}
}
