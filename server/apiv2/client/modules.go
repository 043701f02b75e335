package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

func modulePath(name string) string { return "/modules/" + url.PathEscape(name) }

// Modules returns the store's modules in the order in which they run.
func (c *Client) Modules(ctx context.Context, _ memory.Caller, store string) ([]memory.Module, error) {
	list, err := send[struct{ Modules []memory.Module }](ctx, c, request{method: http.MethodGet, store: store, path: "/modules"})
	return list.Modules, err
}

// DeployModule tries the candidate on the server, and activates it.
func (c *Client) DeployModule(ctx context.Context, _ memory.Caller, store, key string, candidate service.Candidate) (memory.Module, error) {
	return sendCandidate[memory.Module](ctx, c, request{method: http.MethodPut, store: store, path: modulePath(candidate.Name), key: key}, candidate)
}

// ReplayModule says which recorded decisions the candidate would have changed.
func (c *Client) ReplayModule(ctx context.Context, _ memory.Caller, store string, candidate service.Candidate) (service.Replay, error) {
	return sendCandidate[service.Replay](ctx, c, request{method: http.MethodPost, store: store, path: modulePath(candidate.Name) + "/replay"}, candidate)
}

// RemoveModule stops a module from running.
func (c *Client) RemoveModule(ctx context.Context, _ memory.Caller, store, key, name string) (memory.Module, error) {
	return send[memory.Module](ctx, c, request{method: http.MethodDelete, store: store, path: modulePath(name), key: key})
}

// RollbackModule undoes a module's removal, or else its last deployment.
func (c *Client) RollbackModule(ctx context.Context, _ memory.Caller, store, key, name string) (memory.Module, error) {
	return send[memory.Module](ctx, c, request{method: http.MethodPost, store: store, path: modulePath(name) + "/rollback", key: key})
}

// ModuleLogs returns the last recorded calls of the named module, or of all if name is "", oldest first.
func (c *Client) ModuleLogs(ctx context.Context, _ memory.Caller, store, name string, limit int) ([]service.ModuleCall, error) {
	path := "/module-logs"
	if name != "" {
		path = modulePath(name) + "/logs"
	}
	list, err := send[struct{ Calls []service.ModuleCall }](ctx, c, request{method: http.MethodGet, store: store, path: fmt.Sprintf("%s?limit=%d", path, limit)})
	return list.Calls, err
}

// sendCandidate uses a form, since a config can be too long for a URL, and proxies log URLs.
func sendCandidate[T any](ctx context.Context, c *Client, r request, candidate service.Candidate) (result T, err error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	if candidate.Config != nil {
		err = form.WriteField("config", string(candidate.Config))
	}
	if err := errors.Join(err, form.WriteField("may_approve", strconv.FormatBool(candidate.MayApprove)),
		form.WriteField("shadow", strconv.FormatBool(candidate.Shadow)), form.WriteField("module", string(candidate.Code)), form.Close()); err != nil {
		return result, err
	}
	r.contentType, r.body = form.FormDataContentType(), body.Bytes()
	return send[T](ctx, c, r)
}
