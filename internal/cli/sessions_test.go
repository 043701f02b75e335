package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// importSession gives the store a session of the project shop, which has edited src/cart.go.
func (m *machine) importSession() {
	now := time.Now().UTC()
	line := func(content, metadata string) string {
		return fmt.Sprintf(`{"content":%q,"project":"shop","structured":true,"expires_at":%q,"metadata":{"session":"3f2a-77","occurred_at":%q,%s}}`+"\n",
			content, now.Add(time.Hour).Format(time.RFC3339), now.Format(time.RFC3339), metadata)
	}
	m.ok("import", "--strategy", "append", m.file("session.jsonl", []byte(line("codex session", `"type":"session","agent":"codex"`)+
		line("Fix the cart", `"type":"observation","key":"1","kind":"prompt"`)+
		line("Edit", `"type":"observation","key":"2","kind":"edit","files":["src/cart.go"]`)+
		line("go test", `"type":"observation","key":"3","kind":"failure","error":"FAIL\u001b[2J"`))))
}

func TestReadingSessionsFromTheCommandLine(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.importSession()
		contains(t, m.ok("sessions"), "3f2a-77", "codex", "shop", "Fix the cart")
		contains(t, m.ok("timeline", "3f"), "prompt   Fix the cart", "Edit (src/cart.go)", `FAIL\x1b[2J`)
		m.fails(exitFailure, "not_found", "session", "timeline", "9")
		contains(t, m.ok("handoff"), "Goal: Fix the cart", "Files changed: src/cart.go", "go test => FAIL")
		lacks(t, m.ok("list"), "cart")

		root := filepath.Join(t.TempDir(), "shop")
		for _, err := range []error{
			os.MkdirAll(filepath.Join(root, ".git"), 0o700), os.Mkdir(filepath.Join(root, "src"), 0o700),
			os.WriteFile(filepath.Join(root, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Chdir(filepath.Join(root, "src"))
		for _, typed := range []string{"cart.go", "./cart.go", "../src/cart.go", "src/cart.go", ".", filepath.Join(root, "src", "cart.go")} {
			contains(t, m.ok("file-history", typed), "3f2a-77  edit")
		}
		lacks(t, m.ok("file-history", "../cart.go"), "edit")
	})
}
