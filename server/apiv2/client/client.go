// Package client runs the module operations on a server, through /api/v2. Its methods have the
// signatures of the service's, so one interface takes either. They ignore the caller: the token says who it is.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
)

const (
	timeout        = 10 * time.Minute // a replay runs the module on every recorded decision
	maxAnswerBytes = 256 << 20
)

// A Client talks to one server with one token. It is safe for concurrent use.
type Client struct {
	base, token string
	http        *http.Client
}

// New returns a client for the server at a URL such as https://memory.example.com. It does not contact it.
func New(server, token string) (*Client, error) {
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(server, "?#") {
		return nil, memory.Invalid("server", "must be a URL such as http://127.0.0.1:8920, with no password or query")
	}
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if token == "" || strings.ContainsFunc(token, unicode.IsControl) {
		return nil, memory.Invalid("token", "must be one line that holds the token alone")
	}
	// A redirect would turn a write into a GET, or take the token elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{base: strings.TrimRight(server, "/"), token: token, http: &http.Client{Timeout: timeout, CheckRedirect: stay}}, nil
}

// An Error is the server's refusal. service.Code names it as the server did, if it is the service's.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the service's error of the same code, if there is one.
func (e *Error) Unwrap() error {
	for _, known := range []error{
		&memory.InvalidError{Message: e.Message}, service.ErrUnknownStore, service.ErrForbidden, service.ErrNotWriter, service.ErrRuleFailed,
		service.ErrNotFound, service.ErrBusy, service.ErrKeyConflict, service.ErrInProgress, service.ErrConflict, service.ErrReadOnly,
		store.ErrImportInProgress, store.ErrTooLarge, new(service.UnavailableError),
	} {
		if service.Code(known) == e.Code {
			return known
		}
	}
	return nil
}

type request struct {
	method, store, path, key string
	contentType              string
	body                     []byte
}

func send[T any](ctx context.Context, c *Client, r request) (result T, err error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, c.base+"/api/v2/"+url.PathEscape(r.store)+r.path, bytes.NewReader(r.body))
	if err != nil {
		return result, err
	}
	for name, value := range map[string]string{"Authorization": "Bearer " + c.token, "Idempotency-Key": r.key, "Content-Type": r.contentType} {
		if value != "" {
			sent.Header.Set(name, value)
		}
	}
	response, err := c.http.Do(sent)
	if err != nil {
		return result, fmt.Errorf("reach the server: %w", err)
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode == http.StatusOK {
		if answer.Decode(&result) == nil {
			return result, nil
		}
	} else if refusal := (&Error{Status: response.StatusCode}); answer.Decode(refusal) == nil && refusal.Code != "" && refusal.Message != "" {
		return result, refusal
	}
	return result, fmt.Errorf("%s answered with status %d, but not as memweir does; check the server's URL", c.base, response.StatusCode)
}
