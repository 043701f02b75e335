package oauth

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	clientList = "client"
	maxClients = 10_000
	// A registration lasts for unusedClientLife, and for clientLife from a sign-in or a refresh on.
	unusedClientLife = 24 * time.Hour
	clientLife       = 4 * signInLife

	maxRedirectURIs = 10
	maxURIBytes     = 1000
	maxNameChars    = 100
)

var grantTypes = []string{"authorization_code", "refresh_token"}

// A Client is what a program says of itself, in a registration or a metadata document. None of it is verified.
type Client struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
}

// A Registration is the answer of RFC 7591. It makes every client public, whatever that asked for.
type Registration struct {
	Client
	IssuedAt      int64    `json:"client_id_issued_at"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
}

// Register takes a client's metadata as JSON, and ignores the fields that it does not know.
func (p *Provider) Register(ctx context.Context, metadata []byte) (Registration, error) {
	var asked Registration
	if err := json.Unmarshal(metadata, &asked); err != nil {
		return Registration{}, refuse("invalid_client_metadata", "the body must be a JSON object with redirect_uris, a list of strings")
	}
	if len(asked.GrantTypes) > 0 && !slices.Contains(asked.GrantTypes, grantTypes[0]) {
		return Registration{}, refuse("invalid_client_metadata", "grant_types must include authorization_code")
	}
	client := asked.Client
	if err := client.check(); err != nil {
		return Registration{}, err
	}
	client.ID = strings.ToLower(rand.Text())
	body, _ := memory.EncodeJSON(client) // plain fields always encode
	now := time.Now()
	_, err := p.Tokens.Shared.DB().AddEntry(ctx, clientList, store.Entry{ID: client.ID, ExpiresAt: now.Add(unusedClientLife), Body: string(body)}, maxClients)
	if errors.Is(err, store.ErrListFull) {
		return Registration{}, refuse("temporarily_unavailable", "too many clients are registered; try again later, or use a client ID metadata document")
	} else if err != nil {
		return Registration{}, auth.Unavailable(err)
	}
	return Registration{client, now.Unix(), "none", grantTypes, []string{"code"}}, nil
}

func (c Client) check() error {
	if len(c.RedirectURIs) == 0 || len(c.RedirectURIs) > maxRedirectURIs {
		return refuse("invalid_redirect_uri", "redirect_uris must have 1 to %d entries", maxRedirectURIs)
	}
	if i := slices.IndexFunc(c.RedirectURIs, func(uri string) bool { return !safeRedirect(uri) }); i >= 0 {
		return refuse("invalid_redirect_uri", "redirect_uris[%d] must be https, http on loopback, or an application's own scheme, with no user or fragment", i)
	}
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) }
	if utf8.RuneCountInString(c.Name) > maxNameChars || strings.ContainsFunc(c.Name, hidden) {
		return refuse("invalid_client_metadata", "client_name must be one line of at most %d characters", maxNameChars)
	}
	return nil
}

// browserSchemes are those that a browser acts on by itself.
var browserSchemes = []string{"javascript", "vbscript", "data", "file", "filesystem", "blob", "about", "view-source", "ftp", "ws", "wss"}

func safeRedirect(uri string) bool {
	u, err := url.Parse(uri)
	switch {
	case err != nil || len(uri) > maxURIBytes || u.User != nil || u.Scheme == "" || u.Opaque != "":
		return false
	// Parse unescapes the host, which could then pass for another on the consent page.
	case strings.ContainsFunc(uri+u.Host, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }):
		return false
	case u.Scheme == "http":
		return onLoopback(u)
	case u.Scheme == "https":
		return u.Hostname() != ""
	}
	return !slices.Contains(browserSchemes, u.Scheme)
}

func onLoopback(u *url.URL) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// allows reports whether the URI is registered. On loopback the port is free, as RFC 8252 asks.
func (c Client) allows(uri string) bool {
	withoutPort := func(uri string) string {
		if u, err := url.Parse(uri); err == nil && u.Scheme == "http" && onLoopback(u) {
			return strings.Replace(uri, u.Host, strings.TrimSuffix(u.Host, ":"+u.Port()), 1)
		}
		return uri
	}
	return safeRedirect(uri) && slices.ContainsFunc(c.RedirectURIs, func(known string) bool { return withoutPort(known) == withoutPort(uri) })
}

func isDocumentURL(clientID string) bool { return strings.HasPrefix(clientID, "https://") }

// client returns the client of that id, by its metadata document or its registration.
func (p *Provider) client(ctx context.Context, id string) (client Client, _ error) {
	if isDocumentURL(id) {
		return p.Documents.fetch(ctx, id)
	}
	entry, err := p.registration(ctx, id)
	if err != nil {
		return client, err
	}
	err = json.Unmarshal([]byte(entry.Body), &client)
	return client, err
}

var registeredID = lazy.Regexp(`^[a-z2-7]{26}$`)

func (p *Provider) registration(ctx context.Context, id string) (entry store.Entry, err error) {
	if registeredID().MatchString(id) {
		if entry, err = p.Tokens.Shared.DB().Entry(ctx, clientList, id); err != nil {
			return entry, auth.Unavailable(err)
		}
	}
	if time.Now().After(entry.ExpiresAt) {
		return entry, refuse("invalid_client", "client_id is not registered, or its registration has lapsed; register again")
	}
	return entry, nil
}

// keepRegistered prolongs the registration of a client that is in use. If that fails, the client registers again some day.
func (p *Provider) keepRegistered(ctx context.Context, id string) {
	if entry, err := p.registration(ctx, id); err == nil && time.Until(entry.ExpiresAt) < 2*signInLife {
		entry.ExpiresAt = time.Now().Add(clientLife)
		_, _ = p.Tokens.Shared.DB().ReplaceEntry(ctx, clientList, entry)
	}
}
