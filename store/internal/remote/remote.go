// Package remote is what the back ends that speak HTTP share: sending a request at
// most once, knowing whether it left, and keeping to a server's limits.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/memweir/memweir/store"
)

const (
	// longestExchange bounds a request whose context does not. D1 ends a statement after 30 s.
	longestExchange = 2 * time.Minute
	maxReplyBytes   = 128 << 20
	maxQuoteRunes   = 400
)

// A Client sends requests to one database over connections that it keeps alive.
type Client struct {
	transport *http.Transport
	limiter   *Limiter
	token     string
}

// NewClient returns a client that bears token, unless that is "".
func NewClient(token string, limiter *Limiter) *Client {
	return &Client{token: token, limiter: limiter, transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 5 * time.Second},
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     50 * time.Second,
	}}
}

// A Reply is a server's whole answer.
type Reply struct {
	Status int
	Body   []byte
}

// Post sends a JSON body once. A redirect and a 429 come back as errors. An error of
// neither of the store's classes means that the server may have received the request.
func (c *Client) Post(ctx context.Context, url string, body io.Reader) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, longestExchange)
	defer cancel()
	if err := c.limiter.Wait(ctx); err != nil {
		return Reply{}, err
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: its URL is malformed", store.ErrRefused)
	}
	request.GetBody = nil // without which net/http cannot send it again
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.transport.RoundTrip(request) // unlike http.Client, it follows no redirect
	if err != nil {
		return Reply{}, c.unanswered(err, connected.Load())
	}
	defer response.Body.Close()
	return c.read(response)
}

func (c *Client) unanswered(err error, connected bool) error {
	err = quotedError{err, c.Quote(err.Error())} // it may quote a malformed reply
	if connected {
		return fmt.Errorf("no reply from the database: %w", err)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("%w: %w", store.ErrUnreadable, err)
	}
	return fmt.Errorf("%w: %w", store.ErrPassing, err)
}

type quotedError struct {
	cause error
	text  string
}

func (e quotedError) Error() string { return e.text }
func (e quotedError) Unwrap() error { return e.cause }

func (c *Client) read(response *http.Response) (Reply, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	reply := Reply{Status: response.StatusCode, Body: body}
	switch {
	case reply.Status == http.StatusTooManyRequests:
		c.limiter.Pause(response.Header.Get("Retry-After"))
		return reply, fmt.Errorf("%w: too many requests: %s", store.ErrPassing, c.Quote(string(body)))
	case reply.Status/100 == 3:
		return reply, fmt.Errorf("%w: it answered with a redirect (%d); give the store's final URL", store.ErrRefused, reply.Status)
	case err != nil:
		return Reply{}, c.unanswered(err, true)
	case len(body) > maxReplyBytes:
		return Reply{}, fmt.Errorf("the database's reply is over %d bytes", maxReplyBytes)
	}
	return reply, nil
}

// Quote makes a server's text fit for an error: short, on one line, and without the token.
func (c *Client) Quote(text string) string {
	if c.token != "" {
		text = strings.ReplaceAll(text, c.token, "[token]")
	}
	words := strings.FieldsFunc(fmt.Sprintf("%.*s", maxQuoteRunes, text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}

// Close drops the idle connections.
func (c *Client) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}
