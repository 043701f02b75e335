package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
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
	path := ""
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil && parse.Context.Selected() != nil {
		path = parse.Context.Selected().Path()
	}
	problem, advice := explain(path, err.Error())
	return usageError{fmt.Errorf("%s (%ssee `%s --help`)", problem, advice, strings.TrimSpace("memweir "+path))}
}

var strayArgument = regexp.MustCompile(`^unexpected argument ([^,]*)`)

// synonyms are other tools' words for a command, which spelling alone would not suggest.
var synonyms = map[string]string{
	"add": "absorb", "remember": "absorb", "save": "absorb", "store": "absorb", "create": "absorb",
	"find": "search", "query": "search", "recall": "search", "show": "get", "ls": "list", "log": "history",
	"edit": "update", "forget": "delete", "rm": "delete", "remove": "delete", "undo": "restore",
	"conflicts": "review", "resolve": "review resolve", "start": "serve", "status": "doctor", "count": "stats", "gate": "module",
}

// explain improves on the parser's words for the mistakes that are common in a command.
func explain(command, message string) (problem, advice string) {
	stray := strayArgument.FindStringSubmatch(message)
	switch {
	case stray != nil && command == "" && synonyms[stray[1]] != "":
		return fmt.Sprintf("unknown command %s, did you mean %q?", stray[1], synonyms[stray[1]]), ""
	case stray != nil && command == "":
		return strings.Replace(message, "unexpected argument", "unknown command", 1), ""
	case stray != nil && command == "update":
		return message, "put the new text in quotes; "
	case strings.HasPrefix(message, "<id>") && command == "restore":
		return message, "`memweir import FILE --strategy replace` restores a backup; "
	case strings.HasPrefix(message, "unknown flag") && slices.Contains([]string{"absorb", "update", "search", "context"}, command):
		return message, "put -- before text that starts with a dash; "
	}
	return message, ""
}

// fail reports an error and returns the exit status. Under --json the error is the result.
func (in *invocation) fail(err error) int {
	told := api.ErrorOf(err)
	code, status := classify(err)
	message := err.Error()
	if told.Code == api.StoreDegraded && told.Cause != nil {
		message += "; " + mismatchAdvice
	} else if detail := strings.TrimSpace(told.Reason + " " + told.Detail); detail != "" && told.Cause == nil { // a server's
		message += " (" + detail + ")"
	}
	if errors.Is(err, context.Canceled) {
		message = "interrupted: " + message
	}
	if told.Key != "" {
		message += "; run the same command again with --idempotency-key " + told.Key
	}
	body := api.Error{Code: code, Message: message, Retry: told.Retry, Key: told.Key}
	if !in.JSON || in.print(body, func(io.Writer) {}) != nil {
		in.note("memweir: %s", strings.ReplaceAll(message, "\n", "\n         "))
	}
	return status
}

func classify(err error) (code api.Code, status int) {
	switch code := api.CodeOf(err); {
	case is[usageError](err):
		return api.BadRequest, exitUsage
	case is[*config.Error](err):
		return "bad_config", exitUsage
	case code == api.BadRequest:
		return code, exitUsage
	case is[app.MissingStoreError](err):
		return api.StoreUnavailable, exitFailure
	default:
		return code, exitFailure
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
