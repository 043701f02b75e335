// Package endpoint posts JSON to a model's HTTP API, with retries. Its errors hold neither the
// key nor anything an endpoint wrote, since endpoints quote both keys and input.
package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/sethvargo/go-retry"
)

const (
	// maxBriefTries is for failures that waiting seldom cures.
	maxBriefTries = 3
	// attemptTime is generous, for a model on a CPU. longestPost stands in for a missing deadline.
	attemptTime   = 3 * time.Minute
	longestPost   = 10 * time.Minute
	maxReplyBytes = 64 << 20
)

// pauses double from about 75 ms to at most 15 s.
var pauses = retry.WithJitterPercent(33, retry.WithCappedDuration(11250*time.Millisecond, retry.NewExponential(75*time.Millisecond)))

// A Client posts JSON to one endpoint. It is safe for concurrent use.
type Client struct {
	base     *url.URL
	header   http.Header
	settings Settings
	http     *http.Client
}

// Settings are the names of the variables that errors tell the user to check.
type Settings struct{ BaseURL, Model, Key string }

// Bearer returns the header that presents a key, or an empty one if there is no key.
func Bearer(key string) http.Header {
	if key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// NewClient returns a client that sends the header to the endpoint at an http or https URL, and nowhere else. It contacts nothing.
func NewClient(baseURL string, header http.Header, settings Settings) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errors.New("must be an http or https URL, such as http://localhost:11434/v1")
	}
	if base.User != nil {
		return nil, errors.New("must not hold a user or password; give the key in its own variable")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	// A redirect would carry the key and users' text to a place that nobody configured.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{base: base, header: header, settings: settings, http: &http.Client{Transport: transport, Timeout: attemptTime, CheckRedirect: stay}}, nil
}

// Post sends the request to a path under the base URL and decodes the answer into
// reply. It waits for a busy endpoint for as long as ctx's deadline allows.
func (c *Client) Post(ctx context.Context, path string, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return fmt.Errorf("encode the request: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, longestPost)
	defer cancel()
	answer, err := c.sendWithRetries(ctx, path, body)
	if err == nil && json.Unmarshal(answer, reply) != nil {
		err = fmt.Errorf("its answer is not the JSON of the API; check %s", c.settings.BaseURL)
	}
	return c.WithHost(err)
}

// WithHost returns err as a fault of this endpoint, or nil if err is nil.
func (c *Client) WithHost(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the endpoint at %s: %w", c.base.Host, err)
}

// sendWithRetries needs a ctx with a deadline, and gives up at once if the next pause would pass it.
func (c *Client) sendWithRetries(ctx context.Context, path string, body []byte) ([]byte, error) {
	var failed *failure
	backoff := func(retries uint64) (wait time.Duration, stop bool) {
		wait, _ = pauses(retries)
		wait = max(wait, failed.retryAfter)
		if deadline, _ := ctx.Deadline(); wait >= time.Until(deadline) {
			failed.err = fmt.Errorf("%w, and there is no time to wait %s more", failed.err, wait.Round(time.Millisecond))
			return 0, true
		}
		return wait, false
	}
	briefTries := 0 // in a row
	answer, err := retry.DoValue(ctx, backoff, func(ctx context.Context) (answer []byte, _ error) {
		if answer, failed = c.attempt(ctx, path, body); failed == nil {
			return answer, nil
		}
		if briefTries++; failed.retryClass != retryBriefly {
			briefTries = 0
		}
		if failed.retryClass == noRetry || briefTries == maxBriefTries {
			return nil, failed.err
		}
		return nil, retry.RetryableError(failed.err)
	})
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, failed.err
}

func (c *Client) attempt(ctx context.Context, path string, body []byte) ([]byte, *failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, unreachable(err)
	}
	maps.Copy(request.Header, c.header)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		failed := unreachable(err)
		failed.err = fmt.Errorf("%w (check %s)", failed.err, c.settings.BaseURL)
		return nil, failed
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, unreachable(err)
	}
	if len(answer) > maxReplyBytes {
		return nil, &failure{err: fmt.Errorf("its answer is over %d MiB", maxReplyBytes>>20)}
	}
	return answer, refusal(response, answer, c.settings)
}
