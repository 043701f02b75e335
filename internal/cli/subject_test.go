package cli

import (
	"os"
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

func TestASubjectIsErasedWithItsTokensAndTheirEvents(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Prefers calls", "--subject", "bob")
		m.ok("absorb", "Lives in Zebulon", "--subject", "eu/quill", "--subject", "bob")
		m.host().ok("token", "create", "--subject", "bob")
		m.host().ok("token", "create", "--subject", "eu/quill", "--label", "Zebulon's phone")
		contains(t, m.ok("subject", "erase", "eu/quill", "--dry-run"), "Would erase 1 memory", "shared with other subjects: #2", "Would revoke 1 token.")
		contains(t, m.host().ok("token", "list"), "eu/quill")
		contains(t, m.ok("subject", "erase", "eu/quill"), "Erased 1 memory", "Revoked 1 token.", "cannot reach", ".bak")
		contains(t, m.ok("subject", "erase", "eu/quill"), "No memory is about that subject")
		contains(t, m.host().ok("token", "list"), "bob")
		contains(t, m.ok("audit"), "erase")
		m.fails(exitUsage, "bad_request", "name", "subject", "erase", "")
		m.host().wantNoFileWith("quill", "Zebulon")
	})
}

func TestAnErasureReachesTheAuthStore(t *testing.T) {
	m := newMachine(t)
	m.env["MEMWEIR_AUTH_STORE"] = "default"
	m.ok("absorb", "Lives in Zebulon", "--subject", "quill")
	m.ok("token", "create", "--subject", "bob", "--label", "for bob")
	m.ok("token", "create", "--subject", "quill", "--label", "Zebulon's phone")
	m.ok("token", "create", "--subject", "quill", "--label", "old", "--agent", "zebulon")
	m.ok("token", "revoke", "old")
	contains(t, m.ok("audit"), "Zebulon")
	contains(t, m.ok("subject", "erase", "quill"), "Revoked 1 token.")
	contains(t, m.ok("audit"), "for bob", "token_revoked")
	contains(t, m.ok("token", "list"), "for bob")
	m.wantNoFileWith("quill", "Zebulon", "zebulon")
}

func (m *machine) wantNoFileWith(texts ...string) {
	m.t.Helper()
	databases, _ := filepath.Glob(filepath.Join(m.dataDir, "*.db*"))
	tokens, _ := filepath.Glob(filepath.Join(m.dataDir, "*.json"))
	if len(databases) == 0 {
		m.t.Fatal("there is no database to look into")
	}
	for _, file := range append(databases, tokens...) {
		raw, err := os.ReadFile(file)
		if err != nil {
			m.t.Fatal(err)
		}
		lacks(m.t, string(raw), texts...)
	}
}
