package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

const chatSamples = "../transfer/testdata/"

func (m *machine) importsTurns(t *testing.T, written, skipped int, args ...string) (notes string) {
	t.Helper()
	r := decode[api.ImportReport](t, m.ok(append([]string{"import", "--json"}, args...)...))
	if r.Written != written || r.Skipped != skipped {
		t.Fatalf("%q: want %d written and %d skipped, got %+v", args, written, skipped, r)
	}
	return strings.Join(r.Notes, "\n")
}

func TestAHomeOfConversationsMovesInOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		home := t.TempDir()
		save := func(name, text string) {
			path := filepath.Join(home, name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		samples := map[string]string{}
		for name, sample := range map[string]string{".claude/projects/-code/a.jsonl": "claude-code.jsonl", ".codex/sessions/2026/rollout-1.jsonl": "codex.jsonl",
			"gpt/conversations.json": "chatgpt.json", "claude/conversations.json": "claude-ai.json"} {
			text, err := os.ReadFile(chatSamples + sample)
			if samples[sample] = string(text); err != nil {
				t.Fatal(err)
			}
			save(name, string(text))
		}
		m.importsTurns(t, 20, 0, home, "--dry-run")
		contains(t, m.importsTurns(t, 20, 0, home), "Conversations that are new: 4.")
		contains(t, m.ok("export"), `"project":"my-shop"`, `"project":"api"`, `"title":"Kettle repairs"`, `"occurred_at":"2026-03-01T10:00:02.25Z"`)
		contains(t, m.ok("search", "kettle"), "Fix the café page")
		m.importsTurns(t, 0, 20, home, "--strategy", "append")
		contains(t, m.importsTurns(t, 0, 20, home, "--project", "other"), "in another project, where they stay: 20.")

		m.ok("delete", "1")
		m.ok("update", "7", "Another text")
		m.ok("purge", "13", "--yes")
		next := `{"type":"user","uuid":"00000000-0000-4000-8000-000000000099","parentUuid":"00000000-0000-4000-8000-000000000013",` +
			`"sessionId":"5e551011-0000-4000-8000-000000000001","message":{"content":"yes"}}` + "\n"
		save(".claude/projects/-code/b.jsonl", strings.ReplaceAll(samples["claude-code.jsonl"]+next, "5e551011", "5e551022"))
		save(".codex/sessions/2026/rollout-1.jsonl", samples["codex.jsonl"]+`{"type":"event_msg","payload":{"type":"user_message","message":"yes"}}`)
		contains(t, m.importsTurns(t, 2, 25, home), "purged or erased, which only the strategy append brings in: 1.")
		m.importsTurns(t, 1, 26, home, "--strategy", "append")
		contains(t, m.ok("export"), `"thread":"c0de0000-0000-4000-8000-000000000001","turn_position":6`)

		m.stdin = samples["chatgpt.json"]
		m.importsTurns(t, 5, 0, "-", "--strategy", "replace", "-p", "web", "--subject", "ana")
		m.importsTurns(t, 5, 0, "-", "--subject", "bo")
		m.importsTurns(t, 0, 5, "-", "--subject", "ana")
		if export := m.ok("export"); strings.Count(export, `"subjects":["ana"]`) != 5 || strings.Count(export, `"project":"web"`) != 5 {
			t.Errorf("got %s", export)
		}
	})
}

func TestALongMessageIsRedactedAndThenSplit(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		secret := "ghp_" + strings.Repeat("aB3dE9", 6)
		text := strings.Repeat("é", 49_990) + "=" + secret + "=" + strings.Repeat("word ", 11_000)
		m.stdin = fmt.Sprintf(`[{"uuid":"c","name":%q,"chat_messages":[{"uuid":"m","sender":"human","text":%q}]}]`, secret, text)
		contains(t, m.importsTurns(t, 3, 0, "-"), "split into several turns: 1.", "secrets are redacted: 1.")
		m.importsTurns(t, 0, 3, "-")
		export, joined := m.ok("export"), ""
		for _, line := range slices.Collect(strings.Lines(export))[1:] {
			joined += decode[struct{ Content string }](t, line).Content
		}
		contains(t, export, `"message_id":"m#3"`)
		lacks(t, export, "aB3d")
		if before, after, _ := strings.Cut(text, secret); !strings.HasPrefix(joined, before+"[REDACTED") || !strings.HasSuffix(joined, after) {
			t.Error("the parts are not the message")
		}
	})
}

func TestImportGivesASubjectToMemoriesThatHaveNone(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("import", importFile(t, `{"content":"Likes tea"}`, `{"content":"Likes milk","subjects":["bo"]}`), "--strategy", "merge", "--subject", "ana")
		contains(t, m.ok("export"), `"subjects":["ana"]`, `"subjects":["bo"]`)
	})
}
