package libsql

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/internal/remote"
)

var errMalformedReply = errors.New("the reply is not libSQL's; check the store's URL")

// classify reads a failure from the reply itself, since the library drops its codes.
func (c *Conn) classify(reply remote.Reply, write bool) error {
	if reply.Status != http.StatusOK {
		return classifyStatus(reply.Status, c.client.Quote(string(reply.Body)))
	}
	var answer struct {
		Results []struct {
			Error *struct{ Code, Message string }
		}
	}
	if json.Unmarshal(reply.Body, &answer) != nil || len(answer.Results) == 0 || answer.Results[0].Error == nil {
		return errMalformedReply
	}
	failure := answer.Results[0].Error
	return classifyStatement(failure.Code, c.client.Quote(failure.Message+" ("+failure.Code+")"), write)
}

func classifyStatus(status int, text string) error {
	switch {
	case strings.Contains(text, "BLOCKED"):
		return blocked(text)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusBadRequest && remote.Mentions(text, "JWT"):
		return fmt.Errorf("%w: %s; set MEMWEIR_LIBSQL_TOKEN to a valid token with full access to the database", store.ErrRefused, text)
	case status == http.StatusNotFound && remote.Mentions(text, "namespace", "database", "host"):
		return fmt.Errorf("%w: %s; check its URL, or make one with `turso db create`", store.ErrMissing, text)
	case strings.Contains(text, "STREAM_EXPIRED"):
		return fmt.Errorf("%w: %s", store.ErrPassing, text)
	}
	return remote.StatusError(status, text)
}

// classifyStatement leaves the outcome unknown unless the answer shows that nothing was applied.
func classifyStatement(code, text string, write bool) error {
	switch {
	case code == "BLOCKED":
		return blocked(text)
	case code == "RESPONSE_TOO_LARGE" && !write:
		return fmt.Errorf("%w: %s; it must allow 10 MB for one (SQLD_MAX_RESPONSE_SIZE), and that much for each worker that loads at once (SQLD_MAX_TOTAL_RESPONSE_SIZE)",
			store.ErrReplyTooLarge, text)
	case remote.Mentions(text, "I/O error"):
	case strings.HasPrefix(code, "SQL"), strings.HasPrefix(code, "ARGS_"), code == "PREPARE_ERROR", code == "EXECUTE_ERROR":
		return remote.SQLError(text)
	}
	return fmt.Errorf("the database failed: %s", text)
}

func blocked(text string) error {
	return fmt.Errorf("%w: %s; it is over its quota, or the token may not write: check the Turso plan and MEMWEIR_LIBSQL_TOKEN", store.ErrRefused, text)
}
