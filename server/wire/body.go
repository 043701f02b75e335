package wire

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// ReadBody returns a request's body, or a 413 as soon as it is known to be over limit bytes.
func ReadBody(c echo.Context, limit int64) ([]byte, error) {
	if c.Request().ContentLength > limit {
		return nil, tooLarge(limit)
	}
	body, err := io.ReadAll(io.LimitReader(c.Request().Body, limit+1))
	switch {
	case int64(len(body)) > limit:
		return nil, tooLarge(limit)
	case err != nil:
		return nil, unreadable(err)
	}
	return body, nil
}

func unreadable(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return memory.Invalid("body", "did not arrive in time")
	}
	return memory.Invalid("body", "was cut short, or its chunks are malformed")
}

func tooLarge(limit int64) error {
	return &api.Error{Code: api.PayloadTooLarge, Message: fmt.Sprintf("the body is over %d bytes", limit)}
}
