package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// RequestParameters are those of an authorization request, which the consent form sends again.
var RequestParameters = []string{"response_type", "client_id", "redirect_uri", "code_challenge", "code_challenge_method", "resource", "scope", "state"}

const maxStateBytes = 2000

var challengePattern = lazy.Regexp(`^[A-Za-z0-9_-]{43}$`)

// A Request is an authorization request whose redirect is registered.
type Request struct {
	Client   Client
	Redirect *url.URL
	Store    string
	// Role is the most that the client asks for, and is never admin.
	Role memory.Role

	issuer      string
	redirectURI string // as the client wrote it, and will again at the token endpoint
	form        url.Values
}

// ToLocalProgram reports whether the answer goes to the person's own machine, by loopback or by an application's scheme.
func (r *Request) ToLocalProgram() bool {
	return r.Redirect.Scheme != "https" || onLoopback(r.Redirect)
}

// Begin checks an authorization request. With an error, the Request is nil unless that error may be sent to its redirect.
func (p *Provider) Begin(ctx context.Context, form url.Values) (*Request, error) {
	if err := checkOnce(form, "client_id", "redirect_uri"); err != nil {
		return nil, err
	}
	client, err := p.client(ctx, form.Get("client_id"))
	if err != nil {
		return nil, err
	}
	uri := form.Get("redirect_uri")
	if uri == "" && len(client.RedirectURIs) == 1 {
		uri = client.RedirectURIs[0]
	}
	if !client.allows(uri) {
		return nil, refuse("invalid_request", "redirect_uri is not one that the client has registered")
	}
	r := &Request{Client: client, Store: p.storeAt(cmp.Or(form.Get("resource"), p.PublicURL+"/mcp")), issuer: p.PublicURL, redirectURI: uri, form: form}
	r.Redirect, _ = url.Parse(uri) // it is allowed, and so well-formed
	// Unknown scopes are passed over, as clients add their own, such as offline_access.
	if asked := strings.Fields(form.Get("scope")); slices.Contains(asked, "read") && !slices.Contains(asked, "write") {
		r.Role = memory.RoleRead
	} else {
		r.Role = memory.RoleWrite
	}
	return r, r.check()
}

func (r *Request) check() error {
	switch form := r.form; {
	case len(form["resource"]) > 1 || r.Store == "":
		return refuse("invalid_target", "resource must be %s/mcp, or that and a store's name", r.issuer)
	case form.Get("response_type") == "":
		return refuse("invalid_request", "response_type is required")
	case form.Get("response_type") != "code":
		return refuse("unsupported_response_type", "response_type must be code")
	case form.Get("code_challenge_method") != "S256" || !challengePattern().MatchString(form.Get("code_challenge")):
		return refuse("invalid_request", "PKCE is required: a code_challenge of 43 characters, and code_challenge_method S256")
	case len(form.Get("state")) > maxStateBytes:
		return refuse("invalid_request", "state is over %d bytes", maxStateBytes)
	}
	return checkOnce(r.form, RequestParameters...)
}

// Refusal returns where to send the person so that the client learns of the error.
func (r *Request) Refusal(err *Error) string {
	return r.answer(url.Values{"error": {err.Code}, "error_description": {err.Description}})
}

func (r *Request) answer(parameters url.Values) string {
	if parameters.Set("iss", r.issuer); r.form.Has("state") {
		parameters.Set("state", r.form.Get("state"))
	}
	to := *r.Redirect
	to.RawQuery = strings.TrimPrefix(to.RawQuery+"&"+parameters.Encode(), "&")
	return to.String()
}

// Deny returns where to send a person who said no.
func (r *Request) Deny() string {
	return r.Refusal(&Error{"access_denied", "the person did not allow it"})
}

// Allow signs the client in under a person's token, and returns where to send that person.
// The grant never exceeds the token. An error is for the person, who may try again.
func (p *Provider) Allow(ctx context.Context, r *Request, token, agent string) (string, error) {
	holder, err := p.Tokens.Lookup(ctx, token)
	if err != nil {
		return "", err
	}
	grant, err := r.grantWithin(holder, agent)
	if err != nil {
		return "", err
	}
	now, code := memory.Timestamp(time.Now()), auth.NewSecret()
	grant.ExpiresAt = now.Add(codeLife)
	signIn := auth.Credential{Hash: auth.HashOf(rand.Text()), Grant: grant, CreatedAt: now, CreatedBy: holder.Caller.Name(), SignIn: auth.SignIn{
		Parent: holder.Hash, ClientID: r.Client.ID, ClientName: r.Client.Name, Resource: p.PublicURL + "/mcp/" + r.Store,
		Code: auth.HashOf(code), Challenge: r.form.Get("code_challenge"), RedirectURI: r.redirectURI,
	}}
	if err := p.Tokens.Shared.Put(ctx, signIn); err != nil {
		return "", err
	}
	p.Tokens.Shared.Record(ctx, signIn, "sign_in", holder.Caller.Name())
	return r.answer(url.Values{"code": {signIn.Hash + "." + code}}), nil
}

func (r *Request) grantWithin(holder auth.Identity, agent string) (auth.Grant, error) {
	c := holder.Caller
	grant := auth.Grant{Stores: []string{r.Store}, Role: r.Role, Agent: cmp.Or(agent, c.Agent), Subject: c.Subject, Shared: c.Shared, Label: c.Label}
	switch {
	case holder.Resource != "":
		return grant, fmt.Errorf("%w: an access token cannot allow another client; give a token from `memweir token create`", api.ErrForbidden)
	case !c.Granted(r.Store):
		return grant, fmt.Errorf("%w: this token does not list the store %q", api.ErrForbidden, r.Store)
	case grant.Agent != c.Agent && c.Role != memory.RoleAdmin:
		return grant, fmt.Errorf("%w: only an admin's token can name an agent other than its own; leave the agent empty", api.ErrForbidden)
	case !c.Role.Includes(grant.Role):
		grant.Role = c.Role
	}
	return grant, auth.CheckAgent(grant.Agent)
}
