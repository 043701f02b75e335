package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2 // or bad configuration
)

const mismatchAdvice = "set MEMWEIR_EMBEDDER and MEMWEIR_EMBEDDING_MODEL to the store's, or change the store's with `memweir reembed`"

// A usageError is a command line that makes no sense.
type usageError struct{ error }

// withUsage points a parse error to the help of the command that was meant.
func withUsage(err error) error {
	command := "memweir"
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil {
		command = strings.TrimSpace(command + " " + commandPath(parse.Context.Selected()))
	}
	if strings.HasPrefix(err.Error(), "unknown flag") {
		return usageError{fmt.Errorf("%w (put -- before text that starts with a dash; see `%s --help`)", err, command)}
	}
	return usageError{fmt.Errorf("%w (see `%s --help`)", err, command)}
}

func commandPath(node *kong.Node) string {
	if node == nil {
		return ""
	}
	return node.Path()
}

// fail reports an error and returns the exit status. Under --json the error is the result.
func (in *invocation) fail(err error) int {
	code, status := classify(err)
	message := err.Error()
	if is[*service.ModelMismatchError](err) {
		message += "; " + mismatchAdvice
	}
	if errors.Is(err, context.Canceled) {
		message = "interrupted: " + message
	}
	body := map[string]string{"error": code, "message": message}
	if !in.JSON || in.print(body, func(io.Writer) {}) != nil {
		in.note("memweir: %s", strings.ReplaceAll(message, "\n", "\n         "))
	}
	return status
}

func classify(err error) (code string, status int) {
	switch {
	case is[*config.Error](err):
		return "bad_config", exitUsage
	case is[usageError](err), is[*memory.InvalidError](err):
		return "bad_request", exitUsage
	case is[missingStoreError](err):
		return "store_unavailable", exitFailure
	}
	return service.Code(err), exitFailure
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
