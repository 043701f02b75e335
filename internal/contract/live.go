package contract

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/memweir/memweir/contracts"
)

// The results of a Check.
const (
	passed  = "ok"
	failed  = "fail"
	skipped = "skip"
)

// A Check is one thing that was asked of a server. Its text is safe to print.
type Check struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	Detail string `json:"detail,omitempty"` // what was expected and what came, or why it was skipped
}

// String is the check's line for a terminal.
func (c Check) String() string {
	label := strings.Replace(c.Result, failed, "FAIL", 1)
	return strings.TrimSuffix(fmt.Sprintf("%-5s %s: %s", label, c.Name, c.Detail), ": ")
}

// A Report is the result of checking a server.
type Report struct {
	Contract string  `json:"contract"`
	OK       bool    `json:"ok"`
	Passed   int     `json:"passed"`
	Failed   int     `json:"failed"`
	Skipped  int     `json:"skipped"`
	Checks   []Check `json:"checks"`
}

// Summary is the report's last line for a terminal.
func (r Report) Summary() string {
	return fmt.Sprintf("%s: %d passed, %d failed, %d skipped", r.Contract, r.Passed, r.Failed, r.Skipped)
}

// Live checks a running server against what the v1 contract promises, and calls progress after
// each check. An error means that the target is unusable as given, and nothing was sent.
func Live(ctx context.Context, target Target, progress func(Check)) (Report, error) {
	if err := target.validate(); err != nil {
		return Report{}, err
	}
	token, err := readToken(target.TokenFile)
	if err != nil {
		return Report{}, err
	}
	a, err := loadAPI(subtree(contracts.Files, apiV1))
	if err != nil {
		return Report{}, err
	}
	l := &live{Target: target, api: a, progress: progress, nonce: strings.ToLower(rand.Text()[:16])}
	l.client = client{strings.TrimRight(target.Base, "/"), map[string]string{"writer": token, "unknown": rand.Text()}, target.Timeout}
	l.run(ctx)
	l.report.Contract, l.report.OK = apiV1, l.report.Failed == 0
	return l.report, nil
}

// live is one run against a server.
type live struct {
	Target
	api      *api
	client   client
	nonce    string // makes names and keys that no other run has used
	progress func(Check)
	report   Report
	gone     bool // the server stopped answering, so further checks would only wait

	declared      []string // projects, as health lists them
	readOnlyStore bool
	readOnlyToken bool
}

func (l *live) run(ctx context.Context) {
	if l.check("health answers for the store", func() error { return l.checkHealth(ctx) }) {
		l.checkGates(ctx)
		l.checkWrites(ctx) // before the searches, to give them something to find
		l.checkSearches(ctx)
	} else {
		l.skip("the other checks", "they need a healthy store, and a token and project for it")
	}
	if l.gone {
		l.record(&l.report.Skipped, Check{"the other checks", skipped, "the server does not answer"})
	}
}

// check runs and records one check, and reports whether it passed.
func (l *live) check(name string, run func() error) bool {
	if l.gone {
		return false
	}
	err := run()
	if err == nil {
		l.record(&l.report.Passed, Check{Name: name, Result: passed})
		return true
	}
	_, l.gone = errors.AsType[unanswered](err)
	l.record(&l.report.Failed, Check{name, failed, printable(l.redact(err.Error()))})
	return false
}

func (l *live) skip(name, why string) {
	if !l.gone {
		l.record(&l.report.Skipped, Check{name, skipped, why})
	}
}

func (l *live) record(counter *int, c Check) {
	*counter++
	l.report.Checks = append(l.report.Checks, c)
	l.progress(c)
}

// redact removes the token, which a server may echo, in each spelling that our errors use.
func (l *live) redact(text string) string {
	token := l.client.tokens["writer"]
	for _, quoted := range []string{string(encode(token)), strconv.Quote(token), `"` + token + `"`} {
		text = strings.ReplaceAll(text, quoted[1:len(quoted)-1], "[token]")
	}
	return text
}

// request returns a request with the user's token, on a route of the given store.
func (l *live) request(route, store, body string) request {
	return request{Method: l.api.Routes[route].Method, Path: "/api/v1/" + store + "/" + route, Token: "writer", RawBody: body}
}

// expect sends a request, and checks that the reply is one of those wanted and fits the contract.
func (l *live) expect(ctx context.Context, route string, r request, wanted ...outcome) (reply, error) {
	got, err := l.client.sendWithRetries(ctx, r)
	if err != nil {
		return got, err
	}
	var names []string
	for _, want := range wanted {
		if want.matches(got) {
			return got, l.api.checkReply(route, r, got)
		}
		names = append(names, want.String())
	}
	if got.status == admission.Status {
		if err := l.api.conform(route, got); err != nil {
			return got, err
		}
	}
	return got, fmt.Errorf("expected %s, got %s", strings.Join(names, " or "), got)
}

// answers is a whole check that needs no more than expect.
func (l *live) answers(ctx context.Context, name, route string, r request, wanted ...outcome) {
	l.check(name, func() error {
		_, err := l.expect(ctx, route, r, wanted...)
		return err
	})
}

var (
	success           = outcome{Status: 200}
	badRequest        = outcome{Status: 400, Code: "bad_request"}
	badToken          = outcome{Status: 401, Code: "bad_token"}
	storeForbidden    = outcome{Status: 403, Code: "store_forbidden"}
	unknownStore      = outcome{Status: 404, Code: "unknown_store"}
	keyConflict       = outcome{Status: 409, Code: "key_conflict"}
	payloadTooLarge   = outcome{Status: 413, Code: "payload_too_large"}
	admission         = outcome{Status: 429, Code: "admission"}
	writesUnsupported = outcome{Status: 501, Code: "writes_unsupported"}
)
