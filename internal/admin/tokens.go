package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/audit"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func createToken(ctx context.Context, c host.Call, grant api.Grant) (api.NewToken, error) {
	return c.Tokens.Create(ctx, c.Caller, grant)
}

func listTokens(ctx context.Context, c host.Call, _ api.None) (api.Tokens, error) {
	all, err := c.Tokens.List(ctx, c.Caller)
	return api.Tokens{Tokens: api.Each(all, func(t auth.Listed) api.Token { return t.Token }), CanCreate: c.Tokens.Shared != nil}, err
}

func revokeToken(ctx context.Context, c host.Call, r api.RevokeRequest) (api.Revoked, error) {
	revoked, err := c.Tokens.Revoke(ctx, c.Caller, r.ID)
	if errors.Is(err, auth.ErrNoMatch) {
		err = fmt.Errorf("a token of that id or label: %w", api.ErrNotFound)
	}
	return api.Revoked{Revoked: revoked.Token}, err
}

// auditTrail merges the events of the caller's stores with those of their tokens.
func auditTrail(ctx context.Context, c host.Call, r api.AuditRequest) (api.Audit, error) {
	leave, err := c.AdmitRead()
	if err != nil {
		return api.Audit{}, err
	}
	defer leave()
	stores := slices.Compact(slices.Sorted(slices.Values(r.Stores)))
	if len(stores) == 0 {
		stores = c.StoresOf(c.Caller)
	}
	var trails []audit.Trail
	for _, name := range stores {
		inStore, err := c.Authorize(c.Caller, name, memory.RoleAdmin)
		if err != nil {
			return api.Audit{}, err
		}
		trails = append(trails, audit.OfStore(inStore.DB))
	}
	if c.Tokens.Shared != nil {
		trails = append(trails, c.Tokens.Shared.Trail())
	}
	page, err := audit.Page(ctx, trails, c.Caller, r)
	if err != nil && !errors.Is(err, audit.ErrBadCursor) {
		return page, &api.Error{Code: api.StoreUnavailable, Message: "a store cannot be read; the server's log has the cause", Cause: err}
	}
	return page, err
}

// record adds a write to the store's audit trail, unless it only repeated one.
func record(ctx context.Context, c host.Call, w *commit.Write, action, format string, args ...any) {
	if w.Landed() {
		audit.OfStore(c.DB).Record(ctx, c.Log, api.Event{Action: action, By: c.Caller.Name(), Stores: []string{c.Name}, Detail: fmt.Sprintf(format, args...)})
	}
}
