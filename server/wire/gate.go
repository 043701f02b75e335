package wire

import (
	"crypto/sha256"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

const callKey = "wire.call"

// A Call is who is asking, and of which store.
type Call struct {
	Caller memory.Caller
	Store  string
}

// CallOf returns as much of the request's call as has passed the gate.
func CallOf(c echo.Context) Call {
	call, _ := c.Get(callKey).(Call)
	return call
}

// A Gate checks a request's token and store before its body is read.
type Gate struct {
	Service *service.Service
	Tokens  *auth.Table
	Limiter *auth.Limiter // nil for no rate limit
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

// RequireToken runs the handler of a route without a store for any known token, within its rate limit.
func (g Gate) RequireToken(handle func(echo.Context, Call) error) echo.HandlerFunc {
	return g.identified(g.counted(handle))
}

// Client runs operations as the call that has passed the gate.
func (g Gate) Client(call Call) api.Client { return g.Service.As(call.Caller, call.Store) }

// Count charges the request to its token, or returns a 429.
func (g Gate) Count(c echo.Context) error {
	return g.Limiter.Take(bearer(c.Request()), time.Now())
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
		caller, err := g.authenticate(c.Request())
		if err != nil {
			return err
		}
		c.Set(callKey, Call{Caller: caller})
		c.SetRequest(chargedToToken(c.Request()))
		return handle(c, Call{Caller: caller})
	}
}

// chargedToToken makes the token the one that takes turns, since agents and labels need not differ.
func chargedToToken(r *http.Request) *http.Request {
	hash := sha256.Sum256([]byte(bearer(r)))
	return r.WithContext(fair.WithCaller(r.Context(), string(hash[:])))
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (g Gate) authenticate(r *http.Request) (memory.Caller, error) {
	token := bearer(r)
	if token == "" {
		return memory.Caller{}, badToken("send a token in the header Authorization: Bearer TOKEN")
	}
	caller, known := g.Tokens.Lookup(token)
	if !known {
		return memory.Caller{}, badToken("the token is unknown or revoked; `memweir token create` makes a new one")
	}
	return caller, nil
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
