package auth

import (
	"cmp"
	"net/url"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A Credential is a token or a sign-in, as the auth store keeps it. Holders share its lists, and must not modify them.
type Credential struct {
	// Hash is a token's, and for a sign-in a random id of the same form.
	Hash string `json:"-"`
	Grant
	CreatedAt  time.Time `json:"created_at"`
	CreatedBy  string    `json:"created_by,omitempty"`
	LastUsedAt time.Time `json:"last_used_at,omitzero"`
	// RevokedAt makes it a tombstone, from which other workers learn of the revocation.
	RevokedAt time.Time `json:"revoked_at,omitzero"`
	SignIn    SignIn    `json:"sign_in,omitzero"`

	seq int64
}

// A SignIn is what a person allowed an OAuth client. Its secrets are kept as hashes.
type SignIn struct {
	// Parent is the hash of the token that allowed it.
	Parent     string `json:"parent"`
	ClientID   string `json:"client_id"`
	ClientName string `json:"client_name"`
	Resource   string `json:"resource"`

	Code        string `json:"code"`
	Challenge   string `json:"challenge"`
	RedirectURI string `json:"redirect_uri"`
	// Family is in each of its refresh tokens, and Refresh only in the latest. Both are "" until the code is used.
	Family  string `json:"family,omitempty"`
	Refresh string `json:"refresh,omitempty"`
	// Access holds the latest access token, and the one before it, which requests in flight may still carry.
	Access [2]AccessToken `json:"access"`
}

// An AccessToken is a hash with its end.
type AccessToken struct {
	Hash      string    `json:"hash,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// IsSignIn reports whether it is a sign-in, and not a token.
func (c Credential) IsSignIn() bool { return c.SignIn.Parent != "" }

// Live reports whether it is neither revoked nor expired.
func (c Credential) Live(now time.Time) bool { return c.RevokedAt.IsZero() && !expired(c.Grant, now) }

// ID is the start of its hash.
func (c Credential) ID() string { return Entry{Hash: c.Hash}.ShortHash() }

func (c Credential) token() api.Token {
	t := api.Token{ID: c.ID(), Grant: c.Grant, Source: api.SourceStore, CreatedAt: c.CreatedAt, CreatedBy: c.CreatedBy, LastUsedAt: c.LastUsedAt}
	if c.IsSignIn() {
		t.Source, t.Client, t.Parent = api.SourceOAuth, c.SignIn.ClientName, Entry{Hash: c.SignIn.Parent}.ShortHash()
		if to, err := url.Parse(c.SignIn.RedirectURI); err == nil {
			t.ClientHost = to.Hostname()
		}
	}
	return t
}

// entry is kept for a while after its end, so that every worker sees the tombstone and an admin sees what has expired.
func (c Credential) entry() store.Entry {
	body, _ := memory.EncodeJSON(c) // plain fields always encode
	e := store.Entry{ID: c.Hash, Seq: c.seq, Body: string(body)}
	if end := cmp.Or(c.RevokedAt, c.ExpiresAt); !end.IsZero() {
		e.ExpiresAt = end.Add(tombstoneLife)
	}
	return e
}
