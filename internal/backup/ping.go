package backup

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sethvargo/go-retry"
)

const (
	pingAttempts = 3
	pingTimeout  = 10 * time.Second
	pingPause    = 500 * time.Millisecond
)

// A Monitor is a dead-man URL. The URL is a secret, so no error holds any part of it.
type Monitor struct{ url *url.URL }

// NewMonitor checks the URL, and contacts nothing.
func NewMonitor(text string) (*Monitor, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || strings.Contains(text, " ") {
		return nil, errors.New("must give one http or https URL, in UTF-8, and nothing else")
	}
	return &Monitor{address}, nil
}

// Ping sends a GET, and sends it again while the failure may pass.
func (m *Monitor) Ping(ctx context.Context) error {
	err := retry.Do(ctx, retry.WithMaxRetries(pingAttempts-1, retry.NewConstant(pingPause)), func(ctx context.Context) error {
		status, err := m.get(ctx)
		if err != nil || status/100 == 2 {
			return retry.RetryableError(err)
		}
		err = fmt.Errorf("the dead-man URL answered with status %d", status)
		if status >= 500 || status == http.StatusTooManyRequests {
			return retry.RetryableError(err)
		}
		return err
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// get follows no redirect, which would hand the URL on as the Referer.
func (m *Monitor) get(ctx context.Context) (status int, _ error) {
	client := http.Client{Timeout: pingTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do((&http.Request{Method: http.MethodGet, URL: m.url, Header: http.Header{}}).WithContext(ctx))
	if err != nil {
		return 0, errors.New("the dead-man URL " + unreached(err))
	}
	_ = response.Body.Close()
	return response.StatusCode, nil
}

func unreached(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "names a host that was not found"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return "did not answer in time"
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return "could not be connected to"
	}
	return "gave no HTTP answer, or has a certificate that is not trusted"
}
