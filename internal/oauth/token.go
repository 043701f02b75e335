package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A code is "ID.SECRET" and a refresh token "ID.FAMILY.SECRET", where ID is the sign-in's. FAMILY
// stays, and so proves that a refresh token which is no longer the latest was once issued.

// Tokens are the answer of the token endpoint.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

var (
	errDeadGrant    = refuse("invalid_grant", "the code or refresh token is unknown, expired, revoked or used")
	verifierPattern = lazy.Regexp(`^[A-Za-z0-9._~-]{43,128}$`)
)

// Exchange answers a request to the token endpoint. Of two requests that race for a code or a refresh token, the store lets one win.
func (p *Provider) Exchange(ctx context.Context, form url.Values) (Tokens, error) {
	if err := checkOnce(form, "grant_type", "client_id", "code", "code_verifier", "redirect_uri", "refresh_token", "resource", "scope"); err != nil {
		return Tokens{}, err
	}
	switch form.Get("grant_type") {
	case "authorization_code":
		return p.redeemCode(ctx, form)
	case "refresh_token":
		return p.refresh(ctx, form)
	case "":
		return Tokens{}, refuse("invalid_request", "grant_type is required, in a form-encoded body")
	}
	return Tokens{}, refuse("unsupported_grant_type", "grant_type must be authorization_code or refresh_token")
}

// redeemCode spends nothing until the client and its verifier are right. Only then is a second use a sign of theft.
func (p *Provider) redeemCode(ctx context.Context, form url.Values) (Tokens, error) {
	signIn, code, err := p.signInOf(ctx, form, "code")
	if err != nil {
		return Tokens{}, err
	}
	verifier := form.Get("code_verifier")
	switch challenge := sha256.Sum256([]byte(verifier)); {
	case auth.HashOf(code) != signIn.SignIn.Code:
		return Tokens{}, errDeadGrant
	case verifier == "":
		return Tokens{}, refuse("invalid_request", "code_verifier is required")
	case !verifierPattern().MatchString(verifier) || base64.RawURLEncoding.EncodeToString(challenge[:]) != signIn.SignIn.Challenge:
		return Tokens{}, refuse("invalid_grant", "code_verifier does not match the code_challenge")
	case form.Get("redirect_uri") != "" && form.Get("redirect_uri") != signIn.SignIn.RedirectURI:
		return Tokens{}, refuse("invalid_grant", "redirect_uri is not that of the authorization request")
	case signIn.SignIn.Family != "":
		return Tokens{}, p.endForReuse(ctx, signIn, "code_reused")
	}
	return p.issue(ctx, signIn, auth.NewSecret())
}

func (p *Provider) refresh(ctx context.Context, form url.Values) (Tokens, error) {
	signIn, secrets, err := p.signInOf(ctx, form, "refresh_token")
	if err != nil {
		return Tokens{}, err
	}
	switch family, secret, _ := strings.Cut(secrets, "."); {
	case auth.HashOf(family) != signIn.SignIn.Family:
		return Tokens{}, errDeadGrant
	case auth.HashOf(secret) != signIn.SignIn.Refresh:
		return Tokens{}, p.endForReuse(ctx, signIn, "refresh_token_reused")
	default:
		return p.issue(ctx, signIn, family)
	}
}

// signInOf returns the live sign-in that the named parameter is for, if it is this client's and this resource's, and the rest of the parameter.
func (p *Provider) signInOf(ctx context.Context, form url.Values, parameter string) (signIn auth.Credential, secret string, err error) {
	clientID := form.Get("client_id")
	if clientID == "" {
		return signIn, "", refuse("invalid_client", "client_id is required")
	}
	if form.Get(parameter) == "" {
		return signIn, "", refuse("invalid_request", "%s is required", parameter)
	}
	id, secret, _ := strings.Cut(form.Get(parameter), ".")
	if signIn, err = p.Tokens.Shared.Latest(ctx, id); err != nil {
		return signIn, "", err
	}
	if signIn.SignIn.ClientID != clientID || !signIn.Live(time.Now()) || !p.Serves(signIn.SignIn.Resource, signIn.Stores[0]) {
		if _, err := p.registration(ctx, clientID); err != nil && !isDocumentURL(clientID) {
			return signIn, "", err
		}
		return signIn, "", errDeadGrant
	}
	if resource := form.Get("resource"); resource != "" && !p.Serves(resource, signIn.Stores[0]) {
		return signIn, "", refuse("invalid_target", "resource is not the one that was allowed")
	}
	return signIn, secret, nil
}

func (p *Provider) endForReuse(ctx context.Context, signIn auth.Credential, action string) error {
	if err := p.Tokens.Shared.Revoke(ctx, signIn, action, "memweir"); err != nil {
		return err
	}
	return refuse("invalid_grant", "it was used before, so the sign-in is revoked; sign in again")
}

// issue replaces the sign-in's refresh token, unless another request has changed the sign-in since it was read.
func (p *Provider) issue(ctx context.Context, signIn auth.Credential, family string) (Tokens, error) {
	grant, err := p.Tokens.WithinParent(ctx, signIn)
	if errors.Is(err, auth.ErrBadToken) {
		return Tokens{}, refuse("invalid_grant", "the token that allowed this sign-in has ended")
	} else if err != nil {
		return Tokens{}, err
	}
	now, access, refresh, s := memory.Timestamp(time.Now()), auth.NewSecret(), auth.NewSecret(), &signIn.SignIn
	signIn.ExpiresAt, signIn.LastUsedAt = now.Add(max(signInLife, p.AccessLife)), now
	s.Family, s.Refresh = auth.HashOf(family), auth.HashOf(refresh)
	s.Access = [2]auth.AccessToken{{Hash: auth.HashOf(access), ExpiresAt: now.Add(p.AccessLife)}, s.Access[0]}
	if err := p.Tokens.Shared.Put(ctx, signIn); errors.Is(err, store.ErrEntryChanged) {
		return Tokens{}, errDeadGrant
	} else if err != nil {
		return Tokens{}, err
	}
	p.keepRegistered(ctx, s.ClientID)
	scope := strings.Join(scopes[:slices.Index(scopes, string(grant.Role))+1], " ")
	return Tokens{access, "Bearer", int(p.AccessLife / time.Second), strings.Join([]string{signIn.Hash, family, refresh}, "."), scope}, nil
}

// Revoke ends the sign-in of an access or a refresh token. As RFC 7009 says, a token that is unknown is no error.
func (p *Provider) Revoke(ctx context.Context, form url.Values) error {
	token := form.Get("token")
	if token == "" {
		return refuse("invalid_request", "token is required")
	}
	id, secrets, isRefresh := strings.Cut(token, ".")
	if !isRefresh {
		identity, err := p.Tokens.Lookup(ctx, token)
		if errors.Is(err, auth.ErrBadToken) {
			return nil
		} else if err != nil {
			return err
		}
		id = identity.Hash
	}
	signIn, err := p.Tokens.Shared.Latest(ctx, id)
	switch family, _, _ := strings.Cut(secrets, "."); {
	case err != nil || !signIn.IsSignIn() || isRefresh && auth.HashOf(family) != signIn.SignIn.Family:
		return err
	case form.Get("client_id") != "" && form.Get("client_id") != signIn.SignIn.ClientID:
		return refuse("invalid_grant", "the token was issued to another client")
	}
	return p.Tokens.Shared.Revoke(ctx, signIn, "sign_out", signIn.CreatedBy)
}
