package d1

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/internal/remote"
)

type apiError struct {
	Code    int
	Message string
}

const (
	codeNoSuchDatabase = 7404
	codeQueryFailed    = 7500 // for a fault of the SQL and of D1 alike
)

var errDailyLimit = fmt.Errorf("%w: D1's daily row limit is spent; wait until 00:00 UTC or upgrade the Cloudflare plan", store.ErrRefused)

// errWorkerLimit is of neither class: Cloudflare may end the Worker after D1 has run the statement.
var errWorkerLimit = errors.New("the gateway went over its Worker's CPU or memory limit (error 1102); a store of more than about 1 MB needs the Workers Paid plan")

// workerLimitPage matches Cloudflare's plain and HTML pages for that error.
var workerLimitPage = regexp.MustCompile(`(?i)error code: 1102\b|Worker exceeded resource limits`)

func isDailyLimit(message string) bool {
	return remote.Mentions(message, "daily") && remote.Mentions(message, "limit")
}

// classify leaves the outcome unknown unless the answer shows that nothing was applied.
func classify(status, code int, message string) error {
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: %s; set MEMWEIR_D1_TOKEN to a valid API token, or to the gateway's secret", store.ErrRefused, message)
	case status == http.StatusForbidden:
		return fmt.Errorf("%w: %s (an API token in MEMWEIR_D1_TOKEN needs the D1 Edit permission on the account)", store.ErrRefused, message)
	case status == http.StatusNotFound && code == codeNoSuchDatabase:
		return fmt.Errorf("%w: %s; check its id, or make one with `npx wrangler d1 create`", store.ErrMissing, message)
	case remote.Mentions(message, "SQLITE_"):
		return remote.SQLError(message)
	case isDailyLimit(message):
		return errDailyLimit
	case remote.Mentions(message, "maximum DB size", "maximum account storage"):
		return fmt.Errorf("%w, or upgrade the Cloudflare plan: %s", store.ErrDiskFull, message)
	case remote.Mentions(message, "is overloaded"):
		return fmt.Errorf("%w: %s", store.ErrPassing, message)
	case code == codeQueryFailed:
		return fmt.Errorf("D1 failed: %s", message)
	}
	return remote.StatusError(status, message)
}
