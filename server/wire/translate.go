package wire

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/service"
)

// SendError answers with err's envelope, unless a response has begun, and returns the envelope for the log.
func SendError(c echo.Context, err error) *Error {
	failure := translate(err)
	if c.Response().Committed {
		return failure
	}
	switch header := c.Response().Header(); failure.HTTPStatus {
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, `Bearer realm="memweir"`)
	case http.StatusTooManyRequests:
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(max(1, failure.RetryAfter)))
	case http.StatusRequestEntityTooLarge:
		header.Set(echo.HeaderConnection, "close") // or net/http would wait for the body before it answers
	}
	_ = JSON(c, failure.HTTPStatus, failure) // it fails only when the client has gone
	return failure
}

// Internal returns the 500 for a fault, which tells the client nothing of the cause
// but whether its write may have landed, or the disk refused it.
func Internal(cause error) *Error {
	message := "internal error; the server's log has the cause, under this response's X-Request-Id"
	if errors.Is(cause, service.ErrOutcomeUnknown) {
		message = "the outcome of the write is unknown; send it again with the same idempotency key"
	} else if fault := service.DiskFault(cause); fault != "" {
		message = fault
	}
	return &Error{HTTPStatus: http.StatusInternalServerError, Code: "internal", Cause: cause, Message: message}
}

// WithRetry gives the error of a write whose outcome is unknown the fields that say how to retry. It leaves any other.
func WithRetry(err error) error {
	retry := service.RetryOf(err)
	if retry == (service.Retry{}) {
		return err
	}
	failure := Internal(err)
	failure.Retry = retry
	return failure
}

// refusalStatus has the service's codes whose error text is written for the caller.
var refusalStatus = map[string]int{
	"bad_request":        http.StatusBadRequest,
	"store_forbidden":    http.StatusForbidden,
	"forbidden":          http.StatusForbidden,
	"unknown_store":      http.StatusNotFound,
	"not_found":          http.StatusNotFound,
	"key_conflict":       http.StatusConflict,
	"in_progress":        http.StatusConflict,
	"import_in_progress": http.StatusConflict,
	"conflict":           http.StatusConflict,
	"module_failed":      http.StatusUnprocessableEntity,
	"payload_too_large":  http.StatusRequestEntityTooLarge,
	"admission":          http.StatusTooManyRequests,
}

func translate(err error) *Error {
	if chosen, ok := errors.AsType[*Error](err); ok {
		return chosen
	}
	switch code := service.Code(err); {
	case refusalStatus[code] != 0:
		return refusal(refusalStatus[code], code, err.Error())
	case errors.Is(err, echo.ErrNotFound):
		return refusal(http.StatusNotFound, "not_found", "no such path; the routes are /api/v1/{store}/health, search and absorb, /mcp/{store}, and those in /api/v2/openapi.json")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return refusal(http.StatusMethodNotAllowed, "method_not_allowed", "this path takes only the methods in the Allow header")
	}
	return storeFailure(err)
}

func storeFailure(err error) *Error {
	code := service.Code(err)
	if errors.Is(err, service.ErrReadOnly) {
		return &Error{HTTPStatus: http.StatusNotImplemented, Code: code, Message: err.Error(), Writes: "unsupported"}
	}
	if mismatch, ok := errors.AsType[*service.ModelMismatchError](err); ok {
		return &Error{
			HTTPStatus: http.StatusServiceUnavailable, Code: code, Cause: err,
			Message: "the store's vectors come from another model; configure the server with that one",
			Status:  service.StatusDegraded, Reason: "model_mismatch", Detail: mismatch.Error(),
		}
	}
	if down, ok := errors.AsType[*service.UnavailableError](err); ok {
		return &Error{
			HTTPStatus: http.StatusServiceUnavailable, Code: code, Cause: err,
			Message: cmp.Or(service.DiskFault(err), "the store cannot be read; the server's log has the cause"),
			Status:  service.StatusDown, Reason: down.Reason, Detail: down.Detail,
		}
	}
	return Internal(err)
}
