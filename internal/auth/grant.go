// Package auth holds tokens, their grants and their rate limits. A worker's tokens file and the shared
// auth store each map the SHA-256 of a bearer token to what it may do. Neither holds a token itself.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	maxTokenChars   = 512
	maxAgentChars   = 64
	maxSubjectChars = 128
	maxLabelChars   = 200
	shortHashLen    = 12
)

// A Grant is what a token may do. An empty Role means write.
type Grant = api.Grant

// An Entry is one token of the file.
type Entry struct {
	Hash string `json:"hash"`
	Grant
}

// ShortHash is enough of the hash to tell entries apart, and to revoke one.
func (e Entry) ShortHash() string { return e.Hash[:min(len(e.Hash), shortHashLen)] }

func callerOf(g Grant) memory.Caller {
	return memory.Caller{Agent: g.Agent, Subject: g.Subject, Role: g.Role, Stores: g.Stores, Shared: g.Shared, Label: g.Label}
}

func checkGrant(g Grant) error {
	for i, store := range g.Stores {
		if !memory.ValidName(store) {
			return memory.Invalid(fmt.Sprintf("stores[%d]", i), "a store name is 1 to 64 of a-z, 0-9, _ and -")
		}
	}
	if _, err := memory.ParseRole(string(g.Role)); err != nil {
		return memory.Invalid("role", "must be read, write or admin")
	}
	if g.Agent == memory.Everyone {
		return memory.Invalid("agent", "%q stands for all agents and cannot name one", memory.Everyone)
	}
	switch {
	case g.Subject != "" && g.Role == memory.RoleAdmin:
		return memory.Invalid("subject", "does not go with the role admin, which reaches every subject; use read or write")
	case g.Subject != "" && memory.Blank(g.Subject), g.Subject != strings.TrimSpace(g.Subject):
		return memory.Invalid("subject", "must not be blank, nor start or end with a space")
	}
	return errors.Join(checkLine("agent", g.Agent, maxAgentChars), checkLine("subject", g.Subject, maxSubjectChars), checkLine("label", g.Label, maxLabelChars))
}

func expired(g Grant, now time.Time) bool { return !g.ExpiresAt.IsZero() && !now.Before(g.ExpiresAt) }

// CheckAgent refuses a name that an agent cannot have.
func CheckAgent(name string) error { return checkGrant(Grant{Role: memory.RoleRead, Agent: name}) }

// checkLine keeps a name fit for logs and terminals.
func checkLine(field, text string, most int) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return memory.Invalid(field, "must not hold control characters")
	}
	return memory.CheckText(field, text, 0, most)
}

// NewSecret returns 130 random bits, behind a prefix that secret scanners can match.
func NewSecret() string { return "mw_" + strings.ToLower(rand.Text()) }

// IsSecret reports whether the text has the shape that NewSecret gives.
func IsSecret(text string) bool { return secretShape.MatchString(text) }

var secretShape = regexp.MustCompile(`^mw_[a-z2-7]{26}$`)

// HashOf returns what is kept of a secret.
func HashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
