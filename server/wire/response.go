// Package wire holds what all HTTP routes share: bearer tokens, body limits and the error envelope.
package wire

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// JSON sends a value as the whole response. Equal values give equal bytes.
func JSON(c echo.Context, status int, value any) error {
	body, err := memory.EncodeJSON(value)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, append(body, '\n'))
}

// SendError answers with err's envelope, unless a response has begun, and returns the envelope for the log.
func SendError(c echo.Context, err error) *api.Error {
	failure := envelope(err)
	if c.Response().Committed {
		return failure
	}
	switch header := c.Response().Header(); failure.Code {
	case api.BadToken:
		header.Set(echo.HeaderWWWAuthenticate, cmp.Or(header.Get(echo.HeaderWWWAuthenticate), `Bearer realm="memweir"`))
	case api.Admission:
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(max(1, failure.RetryAfter)))
	case api.PayloadTooLarge:
		header.Set(echo.HeaderConnection, "close") // or net/http would wait for the body before it answers
	}
	_ = JSON(c, failure.Code.HTTPStatus(), failure) // it fails only when the client has gone
	return failure
}

func envelope(err error) *api.Error {
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return &api.Error{Code: api.NotFound, Message: "no such path; the routes are /api/v1/{store}/health, search and absorb, /mcp/{store}, and those in /api/v2/openapi.json"}
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return &api.Error{Code: api.MethodNotAllowed, Message: "this path takes only the methods in the Allow header"}
	}
	failure := api.ErrorOf(err)
	if failure.Message == api.InternalMessage {
		failure.Message += ", under this response's X-Request-Id"
	}
	return failure
}
