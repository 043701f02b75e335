package api

import (
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A Grant is what a token may do.
type Grant struct {
	Stores    []string    `json:"stores" required:"true" count:"..1000" form:"name"`
	Role      memory.Role `json:"role" doc:"It is write if left out."`
	Agent     string      `json:"agent,omitempty" chars:"..64" doc:"The agent that it is bound to, whose memories are then private."`
	Subject   string      `json:"subject,omitempty" chars:"1..128" doc:"The one person whose memories it reads and writes. Not with the role admin."`
	Shared    bool        `json:"shared,omitempty" doc:"The agent's memories are open to all."`
	Label     string      `json:"label,omitempty" chars:"..200"`
	ExpiresAt time.Time   `json:"expires_at,omitzero"`
}

// A Token is all that is known of one, which never includes the token itself.
type Token struct {
	ID string `json:"id" doc:"The start of its hash."`
	Grant
	Source     string    `json:"source" enum:"file,store,oauth" doc:"The worker's tokens file, the auth store, or a sign-in."`
	CreatedAt  time.Time `json:"created_at,omitzero"`
	CreatedBy  string    `json:"created_by,omitempty"`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"To within an hour; of a sign-in, its last refresh."`
	Client     string    `json:"client,omitempty" doc:"Of a sign-in, the name that its client gave itself."`
	ClientHost string    `json:"client_host,omitempty" doc:"Of a sign-in, the host that its code was sent to."`
	Parent     string    `json:"parent,omitempty" doc:"Of a sign-in, the id of the token that allowed it."`
}

// The places where a token is kept.
const (
	SourceFile  = "file"
	SourceStore = "store"
	SourceOAuth = "oauth"
)

// A NewToken is shown once.
type NewToken struct {
	Secret string `json:"token"`
	Token
}

// Tokens are those that open none but the admin's own stores.
type Tokens struct {
	Tokens    []Token `json:"tokens"`
	CanCreate bool    `json:"can_create" doc:"The server has an auth store, where it keeps the tokens that it makes."`
}

// A RevokeRequest names one token.
type RevokeRequest struct {
	ID string `json:"id" chars:"1..200" doc:"Its id, four or more digits of that, or its label."`
}

// Revoked is the token that no longer works.
type Revoked struct {
	Revoked Token `json:"revoked"`
}

// An AuditRequest asks for one page of the audit trail.
type AuditRequest struct {
	Limit  int      `json:"limit" range:"1..1000" default:"50"`
	Cursor string   `json:"cursor" doc:"The next_cursor of the page before."`
	Stores []string `json:"stores" count:"..1000" form:"name" doc:"Only the events that concern these."`
}

// An Audit is one page of events, the last first.
type Audit struct {
	Events     []Event    `json:"events"`
	NextCursor NullString `json:"next_cursor"`
}

// An Event is one thing that was done. It holds no memory's text and no secret.
type Event struct {
	At     time.Time `json:"at"`
	Action string    `json:"action" doc:"Such as token_created, sign_in, module_deployed, import or purge."`
	By     string    `json:"by" doc:"The agent or the label of the caller."`
	Stores []string  `json:"stores"`
	Detail string    `json:"detail"`
}
