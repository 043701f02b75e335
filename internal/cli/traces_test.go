package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAMergeKeepsEachUsersCopy(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--metadata", `{"user_id":"a"}`, "Likes green tea")
		m.stdin = `{"content":"Likes green tea","metadata":{"user_id":"a"}}
{"content":"Likes green tea","metadata":{"user_id":"b"}}
{"content":"Likes green tea","metadata":{"user_id":"c"}}`
		contains(t, m.ok("import", "-", "--strategy", "merge", "--json"), `"written":2`, `"skipped":1`)
	})
}

func TestAPurgeLeavesNoSubjectAndNoContext(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--context", "an earlier call", "--claim-key", "room", "The ward is number 3")
		m.ok("absorb", "--context", "a harmless call", "--claim-key", "room", "The ward is number 4")
		// The first fact is the one that retires, so the second has no decision of its own that would lead to the call.
		m.ok("absorb", "--context", "Zebulon's diagnosis", "--claim-key", "room", "The ward is number 5", "Insulin twice daily")
		m.ok("absorb", "--subject", "Quillfeather", "Allergic to penicillin")
		contains(t, m.ok("export"), "Zebulon", "Quillfeather")
		m.ok("export", filepath.Join(m.host().dataDir, "copy.jsonl"))
		m.ok("import", filepath.Join(m.host().dataDir, "copy.jsonl"), "--strategy", "replace")

		m.ok("purge", "4")
		m.ok("purge", "5")
		export := m.ok("export")
		lacks(t, export, "Zebulon", "Quillfeather")
		contains(t, export, "a harmless call")
		contains(t, m.ok("history", "3"), "#3 superseded #2: same metadata.claim_key")
		files, _ := filepath.Glob(filepath.Join(m.host().dataDir, "*.db*"))
		if len(files) == 0 {
			t.Fatal("there is no database to look into")
		}
		for _, file := range files {
			raw, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			lacks(t, string(raw), "Zebulon", "Quillfeather")
		}
	})
}

func TestAChangeOfLifetimeIsReportedAndInTheHistory(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_ALLOW_TTL"] = "1"
		const fact = "The gate code is in the drawer"
		m.ok("absorb", "--ttl", "1h", fact)
		contains(t, m.ok("absorb", "--ttl", "7d", fact, "--json"), `"lifetime":{"from":`, `"to":`)
		contains(t, m.ok("absorb", "--ttl", "1h", fact), "never shortens a lifetime, so it expires at")
		contains(t, m.ok("absorb", fact), "its lifetime changed", "now never expires")
		contains(t, m.ok("history", "1"), "and now expires at", "and now never expires")
		lacks(t, m.ok("absorb", fact), "lifetime")
		contains(t, m.ok("absorb", "--ttl", "1h", "--supersedes", "1", "It moved to the safe"), "its lifetime differs from that of #1")
	})
}

func TestRestoringAnExpiredMemorySaysThatItStays(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_ALLOW_TTL"] = "1"
		m.stdin = `{"content":"A day pass","created_at":"2020-01-01T00:00:00Z","expires_at":"2020-01-02T00:00:00Z"}`
		m.ok("import", "-", "--strategy", "append")
		contains(t, m.ok("restore", "1"), "now never expires")
		contains(t, m.ok("history", "1", "--json"), `"edits":[{"id":1`)
	})
}
