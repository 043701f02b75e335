package wire

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/tokens"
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
	Tokens  *tokens.Table
}

// Require runs the handler for callers that have the role in the route's :store.
func (g Gate) Require(role memory.Role, handle func(echo.Context, Call) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		caller, err := g.authenticate(c.Request())
		if err != nil {
			return err
		}
		c.Set(callKey, Call{Caller: caller})
		call := Call{Caller: caller, Store: storeOf(c)}
		if err := g.Service.Authorize(caller, call.Store, role); err != nil {
			return err
		}
		c.Set(callKey, call)
		return handle(c, call)
	}
}

func (g Gate) authenticate(r *http.Request) (memory.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if token = strings.TrimSpace(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
		return memory.Caller{}, badToken("send a token in the header Authorization: Bearer TOKEN")
	}
	caller, known := g.Tokens.Lookup(token)
	if !known {
		return memory.Caller{}, badToken("the token is unknown or revoked; `memweir token create` makes a new one")
	}
	return caller, nil
}

func badToken(message string) error { return refusal(http.StatusUnauthorized, "bad_token", message) }

// storeOf undoes the escapes that Echo leaves in when it routes by the raw path.
func storeOf(c echo.Context) string {
	store := c.Param("store")
	if plain, err := url.PathUnescape(store); err == nil && c.Request().URL.RawPath != "" {
		return plain
	}
	return store
}
