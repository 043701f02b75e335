// Package oauth lets a hosted MCP client sign in by OAuth 2.1, with the consent of a person who holds a memweir
// token. All state is in the auth store, so any step may land on any worker. Every client is public, and uses PKCE.
package oauth

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// The paths of the endpoints, below the public URL.
const (
	ResourceMetadataPath = "/.well-known/oauth-protected-resource"
	ServerMetadataPath   = "/.well-known/oauth-authorization-server"
	AuthorizePath        = "/oauth/authorize"
	TokenPath            = "/oauth/token"
	RegisterPath         = "/oauth/register"
	RevokePath           = "/oauth/revoke"
)

const (
	codeLife = 10 * time.Minute
	// signInLife is how long a sign-in lasts without a refresh.
	signInLife = 30 * 24 * time.Hour
)

var scopes = []string{string(memory.RoleRead), string(memory.RoleWrite)}

// A Provider is the authorization server of one public URL. It is safe for concurrent use.
type Provider struct {
	// PublicURL is an origin in lower case, with no path.
	PublicURL string
	// Tokens must have an auth store.
	Tokens auth.Directory
	// DefaultStore is the one at /mcp.
	DefaultStore string
	// AccessLife is how long an access token lasts.
	AccessLife time.Duration
	Documents  *Documents
}

// An Error is a refusal in the terms of the OAuth RFCs.
type Error struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e *Error) Error() string { return e.Description }

func refuse(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// checkOnce refuses a parameter that is repeated, as RFC 6749 asks.
func checkOnce(form url.Values, names ...string) error {
	for _, name := range names {
		if len(form[name]) > 1 {
			return refuse("invalid_request", "%s is given more than once", name)
		}
	}
	return nil
}

// ServerMetadata is the document of RFC 8414.
func (p *Provider) ServerMetadata() map[string]any {
	return map[string]any{
		"issuer": p.PublicURL, "authorization_endpoint": p.PublicURL + AuthorizePath, "token_endpoint": p.PublicURL + TokenPath,
		"registration_endpoint": p.PublicURL + RegisterPath, "revocation_endpoint": p.PublicURL + RevokePath,
		"scopes_supported": scopes, "response_types_supported": []string{"code"}, "response_modes_supported": []string{"query"},
		"grant_types_supported": grantTypes, "code_challenge_methods_supported": []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"none"}, "revocation_endpoint_auth_methods_supported": []string{"none"},
		"client_id_metadata_document_supported": true, "authorization_response_iss_parameter_supported": true,
	}
}

// ResourceMetadata is the document of RFC 9728 for an MCP path, or nil for any other. It does not tell which stores exist.
func (p *Provider) ResourceMetadata(path string) map[string]any {
	if p.storeAt(p.PublicURL+path) == "" {
		return nil
	}
	return map[string]any{
		"resource": p.PublicURL + path, "resource_name": "memweir", "authorization_servers": []string{p.PublicURL},
		"scopes_supported": scopes, "bearer_methods_supported": []string{"header"},
	}
}

// Challenge is the WWW-Authenticate header of a 401 at an MCP path.
func (p *Provider) Challenge(path string, hadToken bool) string {
	if p.storeAt(p.PublicURL+path) == "" {
		path = "/mcp"
	}
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s", scope="%s"`, p.PublicURL+ResourceMetadataPath+path, strings.Join(scopes, " "))
	if hadToken {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

// Serves reports whether an access token for that resource is meant for this server's store.
func (p *Provider) Serves(resource, store string) bool {
	return store != "" && p.storeAt(resource) == store
}

// storeAt returns the store whose MCP endpoint the URL is, or "".
func (p *Provider) storeAt(resource string) string {
	if len(resource) < len(p.PublicURL) || !strings.EqualFold(resource[:len(p.PublicURL)], p.PublicURL) {
		return ""
	}
	path := strings.TrimSuffix(resource[len(p.PublicURL):], "/")
	if path == "/mcp" {
		return p.DefaultStore
	}
	if store, found := strings.CutPrefix(path, "/mcp/"); found && memory.ValidName(store) {
		return store
	}
	return ""
}

// SweepClients removes the clients that were never used or have long been idle.
func SweepClients(ctx context.Context, authStore *store.Store) error {
	return authStore.SweepEntries(ctx, clientList, time.Now())
}
