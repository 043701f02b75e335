package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/server/metrics"
	"github.com/memweir/memweir/server/wire"
)

// answer gives every request its id, its headers, an envelope if it fails, a count and one log line.
func (s *Server) answer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start, response := time.Now(), c.Response()
		response.Header().Set(echo.HeaderXRequestID, uuid.NewString())
		response.Header().Set(echo.HeaderCacheControl, "no-store")
		response.Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		response.Before(func() {
			// A writer without deadlines is not a socket, and cannot stall.
			_ = http.NewResponseController(response).SetWriteDeadline(time.Now().Add(s.timeouts.response))
		})
		var failure *api.Error
		if err := next(c); err != nil {
			failure = wire.SendError(c, err)
		}
		if response.Status >= http.StatusBadRequest {
			lingerAfter(c.Request())
		}
		took := time.Since(start)
		s.metrics.Answered(c, took)
		s.logRequest(c, failure, took)
		return nil
	}
}

// logRequest leaves out the URL and a refusal's message: both can quote what the client sent.
func (s *Server) logRequest(c echo.Context, failure *api.Error, took time.Duration) {
	call, level := wire.CallOf(c), slog.LevelInfo
	attrs := []slog.Attr{
		slog.String("request_id", c.Response().Header().Get(echo.HeaderXRequestID)),
		slog.String("method", fmt.Sprintf("%.16s", c.Request().Method)),
		slog.String("route", c.Path()),
		slog.String("store", call.Store),
		slog.String("caller", call.Caller.Name()),
		slog.String("remote", c.Request().RemoteAddr),
		slog.Int("status", c.Response().Status),
		slog.Float64("took_ms", float64(took.Microseconds())/1000),
	}
	switch {
	case failure == nil && (c.Path() == LivenessPath || c.Path() == metrics.Path):
		level = slog.LevelDebug // these come every few seconds, for ever
	case failure == nil:
	case !failure.Code.IsFault() || failure.Cause == nil:
		attrs = append(attrs, slog.String("error", string(failure.Code)))
	case errors.Is(failure.Cause, context.Canceled) && c.Request().Context().Err() != nil:
		attrs = append(attrs, slog.String("error", "client_gone"))
	default:
		level = slog.LevelError
		attrs = append(attrs, slog.String("error", string(failure.Code)), slog.String("cause", failure.Cause.Error()))
	}
	s.log.LogAttrs(c.Request().Context(), level, "request", attrs...)
}

func recoverPanic(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
			}
		}()
		return next(c)
	}
}

// refuseOtherMethods answers for a known path without that method. Echo would give OPTIONS a bare 204.
func refuseOtherMethods(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		allowed, refused := c.Get(echo.ContextKeyHeaderAllow).(string)
		if !refused {
			return next(c)
		}
		c.Response().Header().Set(echo.HeaderAllow, strings.TrimPrefix(allowed, "OPTIONS, "))
		return echo.ErrMethodNotAllowed
	}
}
