package cli

import (
	"path/filepath"
	"testing"
)

func TestSubjectsAreListedAndExported(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Refunds take five days")
		m.ok("absorb", "Prefers email", "--subject", "eu/ana")
		m.ok("absorb", "Prefers calls", "--subject", "bob\x1b[2J")
		listed := m.ok("subject", "list")
		contains(t, listed, "eu/ana", "bob")
		lacks(t, listed, "\x1b")
		lacks(t, m.ok("subject", "--query", "ANA"), "bob")
		for _, output := range []string{m.ok("subject", "export", "eu/ana"), m.ok("list", "--subject", "eu/ana", "--subject-only")} {
			contains(t, output, "Prefers email")
			lacks(t, output, "calls", "Refunds")
		}
		contains(t, m.ok("subject", "export", "eu/ana", filepath.Join(t.TempDir(), "ana.jsonl.gz")), "Exported 1 memory")
		contains(t, m.ok("subject", "export", "nobody"), `"records":0`)
		m.fails(exitUsage, "bad_request", "must not be empty", "subject", "export", "")
	})
}

func TestATokenIsBoundToASubject(t *testing.T) {
	m := newClient(t)
	m.ok("absorb", "Prefers calls", "--subject", "bob")
	token := m.newToken("--subject", "ana")
	m.ok("absorb", "Prefers email", "--token-file", token)
	listed := m.ok("subject", "list", "--token-file", token)
	contains(t, listed, "ana")
	lacks(t, listed, "bob")
	contains(t, m.ok("token", "list"), "SUBJECT", "ana")
	m.host().fails(exitUsage, "bad_request", "role admin", "token", "create", "--subject", "ana", "--role", "admin")
	m.host().fails(exitUsage, "bad_request", "must not be empty", "token", "create", "--subject", "")
}
