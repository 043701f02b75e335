package contract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/sethvargo/go-retry"
)

const maxReplyBytes = 4 << 20

// A client sends requests to one server. It follows no redirect, so a token goes nowhere else.
type client struct {
	base    string
	tokens  map[string]string // by the kind that a request names
	timeout time.Duration
}

// An unanswered error means that no whole response came.
type unanswered struct{ error }

func (c client) send(ctx context.Context, r request) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	got, err := c.exchange(ctx, r)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return got, unanswered{fmt.Errorf("expected an answer within %s, got none", c.timeout)}
	case err != nil:
		return got, unanswered{fmt.Errorf("expected an answer, got: %w", err)}
	case len(got.body) > maxReplyBytes:
		return got, fmt.Errorf("expected a body of at most %d bytes, got more", maxReplyBytes)
	case got.status/100 == 3:
		return got, fmt.Errorf("expected an answer, got a %d redirect to %q, which was not followed", got.status, got.header.Get("Location"))
	}
	return got, nil
}

func (c client) exchange(ctx context.Context, r request) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, r.Method, c.base+r.Path, bytes.NewReader(r.payload()))
	if err != nil {
		return reply{}, err
	}
	if r.Chunked {
		req.ContentLength = -1
	}
	if token := c.tokens[r.Token]; token != "" {
		req.Header.Set("Authorization", cmp.Or(r.Scheme, "Bearer")+" "+token)
	}
	req.Header.Set("Content-Type", "application/json")
	if r.PadTo > 0 {
		// A server may refuse a large body unread and hang up. Waiting for its go-ahead
		// keeps a failed write from hiding that answer.
		req.Header.Set("Expect", "100-continue")
		req.Close = true
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	return reply{resp.StatusCode, resp.Header, body}, err
}

// sendWithRetries repeats a request, for up to the time-out, while the server says "later". It returns the last reply.
func (c client) sendWithRetries(ctx context.Context, r request) (got reply, err error) {
	deadline, sent := time.Now().Add(c.timeout), false
	backoff := func(uint64) (wait time.Duration, stop bool) {
		wait = retryAfter(got)
		return wait, time.Until(deadline) < wait
	}
	ended := retry.Do(ctx, backoff, func(ctx context.Context) error {
		got, err = c.send(ctx, r)
		if sent = true; err != nil || retryAfter(got) == 0 {
			return nil
		}
		return retry.RetryableError(errors.New("the server says later"))
	})
	if !sent {
		return got, unanswered{fmt.Errorf("expected an answer, got: %w", ended)}
	}
	return got, err
}

// retryAfter returns how long a reply asks us to wait, or 0 if it is final.
func retryAfter(got reply) time.Duration {
	const least = 100 * time.Millisecond
	if after := got.header.Get("Retry-After"); got.status == http.StatusTooManyRequests && after != "" {
		seconds, _ := strconv.ParseInt(after, 10, 32) // a date counts as "soon"
		return max(time.Duration(seconds)*time.Second, least)
	}
	if got.text("error") == "in_progress" || got.text("reason") == "unproven" {
		return least
	}
	return 0
}
