package wire

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
	"github.com/memweir/memweir/internal/service"
)

const callKey = "wire.call"

// A Call is who is asking, and of which store.
type Call struct {
	Caller memory.Caller
	Store  string
	token  string // its hash
}

// CallOf returns as much of the request's call as has passed the gate.
func CallOf(c echo.Context) Call {
	call, _ := c.Get(callKey).(Call)
	return call
}

// A Gate checks a request's token and store before its body is read.
type Gate struct {
	Service *service.Service
	Limiter *auth.Limiter // nil for no rate limit
	// OAuth is nil on the routes that take no access token.
	OAuth *oauth.Provider
}

// Require runs the handler for callers that have the role in the route's :store, within their rate limit.
func (g Gate) Require(role memory.Role, handle func(echo.Context, Call) error) echo.HandlerFunc {
	return g.RequireUncounted(role, g.counted(handle))
}

// RequireUncounted is Require for a handler that is exempt from the rate limit, or calls Count itself.
func (g Gate) RequireUncounted(role memory.Role, handle func(echo.Context, Call) error) echo.HandlerFunc {
	return g.identified(func(c echo.Context, call Call) error {
		call.Store = Param(c, "store")
		if _, err := g.Service.Authorize(call.Caller, call.Store, role); err != nil {
			return err
		}
		c.Set(callKey, call)
		return handle(c, call)
	})
}

// RequireToken runs the handler of a route without a store for any token that has the role, within its rate limit.
func (g Gate) RequireToken(role memory.Role, handle func(echo.Context, Call) error) echo.HandlerFunc {
	return g.identified(func(c echo.Context, call Call) error {
		if err := host.CheckRole(call.Caller, role); err != nil {
			return err
		}
		return g.counted(handle)(c, call)
	})
}

// Client runs operations as the call that has passed the gate.
func (g Gate) Client(call Call) api.Client { return g.Service.As(call.Caller, call.Store) }

// Count charges the request to its token, or returns a 429.
func (g Gate) Count(c echo.Context) error {
	return g.Limiter.Take(CallOf(c).token, time.Now())
}

func (g Gate) counted(handle func(echo.Context, Call) error) func(echo.Context, Call) error {
	return func(c echo.Context, call Call) error {
		if err := g.Count(c); err != nil {
			return err
		}
		return handle(c, call)
	}
}

func (g Gate) identified(handle func(echo.Context, Call) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		identity, err := g.authenticate(c)
		if api.CodeOf(err) == api.BadToken && g.OAuth != nil {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, g.OAuth.Challenge(c.Request().URL.Path, bearer(c.Request()) != ""))
		}
		if err != nil {
			return err
		}
		call := Call{Caller: identity.Caller, token: identity.Hash}
		c.Set(callKey, call)
		// It is the token that takes turns, since agents and labels need not differ.
		c.SetRequest(c.Request().WithContext(fair.WithCaller(c.Request().Context(), identity.Hash)))
		return handle(c, call)
	}
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (g Gate) authenticate(c echo.Context) (auth.Identity, error) {
	token := bearer(c.Request())
	if token == "" {
		return auth.Identity{}, badToken("send a token in the header Authorization: Bearer TOKEN")
	}
	identity, err := g.Service.Tokens.Lookup(c.Request().Context(), token)
	if err == nil && identity.Resource != "" && (g.OAuth == nil || !g.OAuth.Serves(identity.Resource, Param(c, "store"))) {
		return auth.Identity{}, badToken("this access token is for " + identity.Resource + " alone")
	}
	return identity, err
}

func badToken(message string) error { return &api.Error{Code: api.BadToken, Message: message} }

// Param returns a part of the path, without the escapes that Echo leaves in when it routes by the raw path.
func Param(c echo.Context, name string) string {
	part := c.Param(name)
	if plain, err := url.PathUnescape(part); err == nil && c.Request().URL.RawPath != "" {
		return plain
	}
	return part
}
