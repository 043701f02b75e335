package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// defaultStallTimeout bounds silence, from dialling onwards. A download that keeps
// receiving bytes has no time limit.
const defaultStallTimeout = 12 * time.Second

var (
	errNotFound = errors.New("the hub has no such model or file")
	errStalled  = errors.New("the connection stalled")
)

// client reuses no connection, so that a retry never inherits a dead one.
var client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}

func offline() bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE")))
}

func (f fetcher) url(file File) (string, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return "", errors.New("HF_ENDPOINT must be an http:// or https:// URL")
	}
	return endpoint.JoinPath(f.repo.Name, "resolve", cmp.Or(f.repo.Revision, "main"), file.Path).String(), nil
}

// expectedChecksum is the pinned checksum, or else the one the hub announces.
func (f fetcher) expectedChecksum(ctx context.Context, file File) (checksum, error) {
	if file.SHA256 != "" {
		return checksum(file.SHA256), nil
	}
	response, err := f.request(ctx, http.MethodHead, file, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", statusError(response)
	}
	sum := strings.Trim(strings.TrimPrefix(announcedTag(response), "W/"), `"`)
	if !checksumPattern.MatchString(sum) {
		return "", errors.New("the hub announces no checksum for it; download the model yourself and name its folder")
	}
	return checksum(sum), nil
}

// announcedTag prefers what the hub said when it redirected: the ETag of the
// storage behind it looks like a SHA-256 but is not the file's.
func announcedTag(final *http.Response) string {
	for hop := final; hop != nil; hop = hop.Request.Response {
		if tag := hop.Header.Get("X-Linked-Etag"); tag != "" {
			return tag
		}
	}
	return final.Header.Get("Etag")
}

// request asks for a file from offset on. The request, and then each read of
// its body, fails with errStalled once the hub has been silent for too long.
func (f fetcher) request(ctx context.Context, method string, file File, offset int64) (*http.Response, error) {
	address, err := f.url(file)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "memweir")
	request.Header.Set("Accept-Encoding", "identity")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return doWatched(request, f.stallTimeout)
}

func doWatched(request *http.Request, stallTimeout time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("%w: nothing for %s", errStalled, stallTimeout)) })
	response, err := client.Do(request.WithContext(ctx))
	timer.Stop()
	if err != nil {
		// Unwrapping drops the URL, which may carry a credential.
		cancel(cmp.Or(errors.Unwrap(err), err))
		return nil, fmt.Errorf("reach %s: %w", request.URL.Host, context.Cause(ctx))
	}
	response.Body = &watchedBody{body: response.Body, ctx: ctx, cancel: cancel, timer: timer, stallTimeout: stallTimeout}
	return response, nil
}

// watchedBody runs the stall timer during each read.
type watchedBody struct {
	body         io.ReadCloser
	ctx          context.Context
	cancel       context.CancelCauseFunc
	timer        *time.Timer
	stallTimeout time.Duration
}

func (w *watchedBody) Read(p []byte) (int, error) {
	w.timer.Reset(w.stallTimeout)
	defer w.timer.Stop()
	n, err := w.body.Read(p)
	if err != nil {
		err = cmp.Or(context.Cause(w.ctx), err)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	defer w.cancel(nil)
	return w.body.Close()
}

func statusError(response *http.Response) error {
	switch code := response.StatusCode; code {
	case http.StatusNotFound:
		return errNotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the hub refused (HTTP %d): the model's name is wrong, or it is not public", code)
	default:
		return fmt.Errorf("the hub answered HTTP %d %s", code, http.StatusText(code))
	}
}
