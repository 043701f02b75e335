package auth

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// ErrBadToken is the error of a token that opens nothing.
var ErrBadToken = &api.Error{Code: api.BadToken, Message: "the token is unknown, expired or revoked; `memweir token create` makes a new one"}

var errNoAuthStore = fmt.Errorf("%w: this needs an auth store, which MEMWEIR_AUTH_STORE names; without one, "+
	"`memweir token` on the server edits its tokens file", api.ErrConflict)

// A Directory is all the tokens that a worker takes. It is safe for concurrent use.
type Directory struct {
	File   *Table  // nil if there is no tokens file
	Shared *Shared // nil if there is no auth store
}

// An Identity is who a bearer token stands for.
type Identity struct {
	Caller memory.Caller
	// Hash stays the same when a sign-in's access token is renewed.
	Hash string
	// Resource is the only URL at which an OAuth access token may be used, and "" for any other token.
	Resource string
}

// Lookup returns ErrBadToken, or an error that says that the auth store is down. The file's tokens never depend on that store.
func (d Directory) Lookup(ctx context.Context, token string) (Identity, error) {
	if token == "" || utf8.RuneCountInString(token) > maxTokenChars {
		return Identity{}, ErrBadToken
	}
	// The maps are keyed by hash, so the time that a lookup takes reveals nothing of a token.
	hash := HashOf(token)
	c, err := d.find(ctx, hash)
	if err != nil {
		return Identity{}, err
	}
	if !c.IsSignIn() {
		if d.Shared != nil {
			d.Shared.noteUse(hash)
		}
		return Identity{Caller: callerOf(c.Grant), Hash: hash}, nil
	}
	if !slices.ContainsFunc(c.SignIn.Access[:], func(a AccessToken) bool { return a.Hash == hash && time.Now().Before(a.ExpiresAt) }) {
		return Identity{}, ErrBadToken
	}
	grant, err := d.WithinParent(ctx, c)
	return Identity{Caller: callerOf(grant), Hash: c.Hash, Resource: c.SignIn.Resource}, err
}

// find returns the live credential of a bearer token's hash. It reads the file or asks the store again only for one that it does not know.
func (d Directory) find(ctx context.Context, hash string) (Credential, error) {
	grant, inFile := d.File.current(reloadInterval)[hash]
	inStore := false
	if !inFile && d.Shared != nil {
		_, inStore = d.Shared.cached(hash)
	}
	if !inFile && !inStore {
		grant, inFile = d.File.current(missInterval)[hash]
	}
	c, found := Credential{Hash: hash, Grant: grant}, inFile
	if !inFile && d.Shared != nil {
		check := d.Shared.ensureRecent
		if !inStore {
			check = d.Shared.refresh
		}
		if err := check(ctx); err != nil {
			return Credential{}, err
		}
		c, found = d.Shared.cached(hash)
	}
	if !found || !c.Live(time.Now()) {
		return Credential{}, ErrBadToken
	}
	return c, nil
}

// WithinParent returns a sign-in's grant, cut to what the token that allowed it may do now, or ErrBadToken if that leaves nothing.
func (d Directory) WithinParent(ctx context.Context, signIn Credential) (Grant, error) {
	parent, err := d.find(ctx, signIn.SignIn.Parent)
	grant := signIn.Grant
	switch {
	case err != nil:
		return Grant{}, err
	case !slices.Contains(parent.Stores, grant.Stores[0]), grant.Agent != parent.Agent && parent.Role != memory.RoleAdmin, grant.Subject != parent.Subject:
		return Grant{}, ErrBadToken
	case !parent.Role.Includes(grant.Role):
		grant.Role = parent.Role
	}
	return grant, nil
}

// Create makes a token in the auth store, for none but the admin's own stores.
func (d Directory) Create(ctx context.Context, admin memory.Caller, grant Grant) (api.NewToken, error) {
	if i := slices.IndexFunc(grant.Stores, func(name string) bool { return !admin.Granted(name) }); i >= 0 {
		return api.NewToken{}, fmt.Errorf("%w: this token does not list the store %q, and so cannot grant it", api.ErrForbidden, grant.Stores[i])
	}
	secret, issued, err := issue(grant)
	if err != nil {
		return api.NewToken{}, err
	}
	if d.Shared == nil {
		return api.NewToken{}, errNoAuthStore
	}
	c := Credential{Hash: issued.Hash, Grant: issued.Grant, CreatedAt: memory.Timestamp(time.Now()), CreatedBy: admin.Name()}
	if err := d.Shared.Put(ctx, c); err != nil {
		return api.NewToken{}, err
	}
	d.Shared.Record(ctx, c, "token_created", admin.Name())
	return api.NewToken{Secret: secret, Token: c.token()}, nil
}

// A Listed is a token with its whole hash, which is for the operator alone: a token made by hand may be weak.
type Listed struct {
	api.Token
	Hash string `json:"hash"`

	stored Credential
}

// List returns the file's tokens and then the store's, as far as they open none but the admin's own stores.
func (d Directory) List(ctx context.Context, admin memory.Caller) (all []Listed, _ error) {
	all = api.Each(d.File.inForce(), func(e Entry) Listed {
		return Listed{Token: api.Token{ID: e.ShortHash(), Grant: e.Grant, Source: api.SourceFile}, Hash: e.Hash}
	})
	if d.Shared != nil {
		stored, err := d.Shared.unrevoked(ctx)
		if err != nil {
			return nil, err
		}
		for _, c := range stored {
			if !c.IsSignIn() || d.signedIn(c) {
				all = append(all, Listed{c.token(), c.Hash, c})
			}
		}
	}
	return slices.DeleteFunc(all, func(t Listed) bool {
		return slices.ContainsFunc(t.Stores, func(name string) bool { return !admin.Granted(name) })
	}), nil
}

// signedIn reports whether a sign-in has not ended. The token that allowed it may be in another worker's file.
func (d Directory) signedIn(c Credential) bool {
	parent, stored := d.Shared.cached(c.SignIn.Parent)
	return c.Live(time.Now()) && (!stored || parent.Live(time.Now()))
}

// Revoke ends the one token or sign-in that has this label, or whose id starts with these four or more digits.
// Only the operator, who is granted all stores, may edit the file.
func (d Directory) Revoke(ctx context.Context, admin memory.Caller, name string) (Listed, error) {
	all, err := d.List(ctx, admin)
	if err != nil {
		return Listed{}, err
	}
	i, err := find(api.Each(all, func(t Listed) Entry {
		if t.Source == api.SourceOAuth { // It has the label of the token that allowed it.
			t.Label = ""
		}
		return Entry{t.Hash, t.Grant}
	}), name)
	switch {
	case err != nil:
		return Listed{}, err
	case all[i].Source != api.SourceFile:
		return all[i], d.Shared.Revoke(ctx, all[i].stored, "token_revoked", admin.Name())
	case !admin.AllStores:
		return Listed{}, fmt.Errorf("%w: that token is in the tokens file; run `memweir token revoke` wherever a copy of that is", api.ErrConflict)
	}
	if _, err = Revoke(d.File.path, all[i].Hash); err == nil && d.Shared != nil {
		d.Shared.Record(ctx, Credential{Hash: all[i].Hash, Grant: all[i].Grant}, "token_revoked", admin.Name())
	}
	return all[i], err
}
