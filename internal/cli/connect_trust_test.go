package cli

import (
	"strings"
	"testing"
)

func TestConnectMentionsFolderTrust(t *testing.T) {
	m := newMachine(t)
	m.env["HOME"], m.env["USERPROFILE"] = t.TempDir(), t.TempDir()
	for args, want := range map[string]bool{"gemini": true, "codex --project-file": true, "codex": false, "cursor": false} {
		if _, stderr := m.exits(exitOK, strings.Fields("connect --print "+args)...); strings.Contains(stderr, " trust ") != want {
			t.Errorf("%s: %s", args, stderr)
		}
	}
}
