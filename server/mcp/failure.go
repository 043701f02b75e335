package mcp

import (
	"context"
	"errors"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// A failure is a tool error, in the shape that the HTTP routes use.
type failure struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

// An explanation is a failure, with how to retry if it leaves a write's outcome unknown.
type explanation struct {
	failure
	service.Retry
}

// explain keeps the cause of a fault on our side for the log.
func (b toolbox) explain(ctx context.Context, t tool, err error) explanation {
	code, message := service.Code(err), "internal error; the server's log has the cause"
	switch {
	case errors.Is(err, service.ErrOutcomeUnknown):
		message = "the outcome of the write is unknown; send it again with the same idempotency_key"
	case service.DiskFault(err) != "":
		message = service.DiskFault(err)
	case errors.As(err, new(*service.ModelMismatchError)):
		message = "the store's vectors come from another model; configure memweir with that one"
	case errors.As(err, new(*service.UnavailableError)):
		message = "the store cannot be read; the server's log has the cause"
	case code != "internal":
		return explanation{failure: failure{code, t.refusal(err)}}
	}
	if ctx.Err() == nil {
		b.log.Error("tool failed", "tool", t.name, "error", code, "cause", err.Error())
	}
	return explanation{failure{code, message}, service.RetryOf(err)}
}

// refusal names the field at fault as the tool's caller knows it.
func (t tool) refusal(err error) string {
	if invalid, ok := errors.AsType[*memory.InvalidError](err); ok {
		for _, p := range t.params {
			if p.serviceName != "" && p.serviceName == invalid.Field {
				return p.name + strings.TrimPrefix(invalid.Message, invalid.Field)
			}
		}
	}
	return err.Error()
}
