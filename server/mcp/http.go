package mcp

import (
	"bytes"
	"io"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/wire"
)

// Mount serves stateless MCP behind the gate at /mcp/{store}, and at /mcp for the only store or the one named default.
func Mount(router *echo.Echo, gate wire.Gate, options Options) {
	server, limit := newServer(options), int64(options.messageBytes())
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: limit, PropagateRequestCancellation: true,
		// It would refuse a reverse proxy on this machine. The token and checkOrigin stop DNS rebinding instead.
		DisableLocalhostProtection: true,
	})
	serve := gate.Require(memory.RoleRead, func(c echo.Context, who wire.Call) error {
		body, err := wire.ReadBody(c, limit)
		if err != nil {
			return err
		}
		request := c.Request().WithContext(withSession(c.Request().Context(), Session{Client: gate.Client(who)}))
		request.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(c.Response(), request)
		return nil
	})
	for _, end := range []string{"", "/"} {
		router.POST("/mcp/:store"+end, serve, checkOrigin)
		router.POST("/mcp"+end, serve, checkOrigin, inStore(gate.Service.DefaultStore()))
	}
}

func inStore(store string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.SetParamNames("store")
			c.SetParamValues(store)
			return next(c)
		}
	}
}

// checkOrigin refuses web pages, except those that the browser's own machine serves.
// Comparing Origin with Host would not do: under DNS rebinding the two agree.
func checkOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if origin := c.Request().Header.Get(echo.HeaderOrigin); origin != "" && !isLoopback(origin) {
			return &api.Error{Code: api.OriginForbidden, Message: "Origin: MCP is not served to web pages, except those on localhost"}
		}
		return next(c)
	}
}

func isLoopback(origin string) bool {
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(page.Hostname())
	return page.Hostname() == "localhost" || err == nil && address.IsLoopback()
}
