// Package auth holds tokens, their grants and their rate limits. The tokens file maps the SHA-256 of each
// bearer token to what that token may do. The file never holds a token itself.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/memory"
)

const (
	maxTokenChars = 512
	maxAgentChars = 64
	maxLabelChars = 200
	shortHashLen  = 12
)

// A Grant is what a token may do. An empty Role means write.
type Grant struct {
	Stores []string    `json:"stores"`
	Role   memory.Role `json:"role"`
	Agent  string      `json:"agent,omitempty"`
	Shared bool        `json:"shared,omitempty"`
	Label  string      `json:"label,omitempty"`
}

// An Entry is one token of the file.
type Entry struct {
	Hash string `json:"hash"`
	Grant
}

// ShortHash is enough of the hash to tell entries apart, and to revoke one.
func (e Entry) ShortHash() string { return e.Hash[:min(len(e.Hash), shortHashLen)] }

func (g Grant) caller() memory.Caller {
	return memory.Caller{Agent: g.Agent, Role: g.Role, Stores: g.Stores, Shared: g.Shared, Label: g.Label}
}

func (g Grant) check() error {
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
	return errors.Join(checkLine("agent", g.Agent, maxAgentChars), checkLine("label", g.Label, maxLabelChars))
}

// checkLine keeps a name fit for logs and terminals.
func checkLine(field, text string, most int) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return memory.Invalid(field, "must not hold control characters")
	}
	return memory.CheckText(field, text, 0, most)
}

// newToken returns 130 random bits, behind a prefix that secret scanners can match.
func newToken() string { return "mw_" + strings.ToLower(rand.Text()) }

func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
