// Package wire holds what all HTTP routes share: bearer tokens, body limits, and
// the error envelope with its translation of the service's errors.
package wire

import (
	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// JSON sends a value as the whole response. Equal values give equal bytes.
func JSON(c echo.Context, status int, value any) error {
	body, err := memory.EncodeJSON(value)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, append(body, '\n'))
}

// An Error is a response in the error envelope. A handler returns one to choose its own.
type Error struct {
	HTTPStatus int    `json:"-"`
	Code       string `json:"error"`
	Message    string `json:"message"`

	// Only the errors that describe a store have these.
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	Writes string `json:"writes,omitempty"`
	// Version 1 never has this.
	service.Retry

	// RetryAfter is the seconds that a 429 asks the client to wait. Zero stands for one.
	RetryAfter int `json:"-"`
	// Cause is a fault on our side. It goes to the log, and never to the client.
	Cause error `json:"-"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

func refusal(status int, code, message string) *Error {
	return &Error{HTTPStatus: status, Code: code, Message: message}
}
