// Package client runs operations on a server, through /api/v2. It also has the writes that take several requests, for any api.Client.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// readTimeout and writeTimeout bound one attempt. An admin's operation may take as long as the server works on it.
	readTimeout  = 45 * time.Second
	writeTimeout = 90 * time.Second
	dialTimeout  = 10 * time.Second

	maxReplyBytes = 1 << 30
)

// A Client is an api.Client for one store of a server, with one token. It is safe for concurrent use.
type Client struct {
	base, token string
	http        *http.Client
	// retryTime is how long a write that may have landed is sent again.
	retryTime time.Duration

	named bool // the user chose the store
	store atomic.Pointer[string]
}

// New does not contact the server, whose URL has been checked. Without a
// store's name, it uses the one named default, or else the token's only store.
func New(server, token, store string) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout}).DialContext
	// A redirect would turn a write into a GET, or take the token elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &Client{
		base: strings.TrimRight(server, "/"), token: token, http: &http.Client{Transport: transport, CheckRedirect: stay},
		retryTime: 30 * time.Second, named: store != "",
	}
	c.store.Store(new(cmp.Or(store, "default")))
	return c
}

// Do implements api.Client. A write that takes a key and has none gets one, under which it is retried.
func (c *Client) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	if err := op.Validate(request); err != nil { // JSON would silently mend text that is not UTF-8.
		return err
	}
	key := ""
	for _, f := range op.FieldsIn(api.InHeader) {
		key = cmp.Or(f.Of(request).String(), uuid.NewString())
		f.Of(request).SetString(key)
	}
	store := *c.store.Load()
	err := c.persist(ctx, exchange{op, store, key, request, reply})
	if code := api.CodeOf(err); c.named || !op.InStore() || code != api.UnknownStore && code != api.StoreForbidden {
		return err
	}
	switch granted, _ := api.ListStores.Call(ctx, c, api.None{}); { // If that fails, the first error stands.
	case len(granted.Stores) == 0 || slices.Contains(granted.Stores, store):
		return err
	case len(granted.Stores) > 1:
		return memory.Invalid("--store", "is needed, since the token has several: %s", strings.Join(granted.Stores, ", "))
	default:
		c.store.Store(&granted.Stores[0])
		return c.persist(ctx, exchange{op, granted.Stores[0], key, request, reply})
	}
}

// An exchange is one operation with its request and the place for its reply.
type exchange struct {
	op             *api.Operation
	store, key     string
	request, reply any
}

// attempt sends the request once. Its error is an *api.Error, an unanswered, or the context's.
func (c *Client) attempt(ctx context.Context, e exchange) error {
	timeout := map[memory.Role]time.Duration{memory.RoleRead: readTimeout, memory.RoleWrite: writeTimeout}[e.op.Role]
	if e.op == api.Consolidate.Operation || e.op == api.Enrich.Operation {
		timeout = 0 // the server's time-out for its LLM bounds them
	}
	bounded, cancel := context.WithTimeout(ctx, cmp.Or(timeout, math.MaxInt64))
	defer cancel()
	var connected atomic.Bool
	request, err := e.encode(httptrace.WithClientTrace(bounded, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}), c.base)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.http.Do(request)
	if err != nil {
		return unanswered{cause: errors.Unwrap(err), sent: connected.Load()} // without the URL, whose query is the user's text
	}
	defer response.Body.Close()
	return c.read(response, e)
}

func (c *Client) read(response *http.Response, e exchange) error {
	status := response.StatusCode
	if download := e.op.FieldsIn(api.InDownload); status == http.StatusOK && len(download) > 0 {
		if json.Unmarshal([]byte(response.Header.Get(api.ReplyHeader)), e.reply) != nil {
			return c.foreignReply(response)
		}
		if _, err := io.Copy(download[0].Of(e.request).Interface().(api.Download).Begin(e.reply), response.Body); err != nil {
			return fmt.Errorf("the download from %s is incomplete: %w", c.base, err)
		}
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return unanswered{cause: err, sent: true}
	}
	refusal := &api.Error{}
	refusal.RetryAfter, _ = strconv.Atoi(response.Header.Get("Retry-After")) // 0 without one
	switch {
	case status == http.StatusMethodNotAllowed:
		return &api.Error{Code: api.StoreUnavailable, Message: c.base + " is not the root of a memweir server; give its URL without a path such as /mcp"}
	case status >= http.StatusBadRequest && json.Unmarshal(body, refusal) == nil && refusal.Code != "" && refusal.Message != "":
		return refusal
	case (status < http.StatusMultipleChoices || e.op == api.GetHealth.Operation) && isReply(body, e.op) && json.Unmarshal(body, e.reply) == nil:
		return nil
	case status >= http.StatusInternalServerError: // a proxy's, which may have passed the request on
		return unanswered{cause: errors.New(response.Status), sent: true, retryAfter: refusal.RetryAfter}
	case status == http.StatusTooManyRequests: // a proxy's too
		return &api.Error{Code: api.Admission, Message: c.base + " answered " + response.Status, RetryAfter: refusal.RetryAfter}
	}
	return c.foreignReply(response)
}

// isReply tells the operation's reply from any other JSON by its first field that is always there.
func isReply(body []byte, op *api.Operation) bool {
	fields := api.FieldsOf(op.Reply)
	always := fields[slices.IndexFunc(fields, func(f api.Field) bool { return !f.Omissible })]
	return bytes.Contains(body, []byte(`"`+always.Name+`":`))
}

func (c *Client) foreignReply(response *http.Response) error {
	message := fmt.Sprintf("%s answered with status %d, but not as memweir does; check the server's URL", c.base, response.StatusCode)
	if location, err := response.Location(); err == nil {
		message = fmt.Sprintf("%s redirects to %s://%s, and a token is never sent after a redirect; give the server's own URL", c.base, location.Scheme, location.Host)
	}
	return &api.Error{Code: api.StoreUnavailable, Message: message}
}
