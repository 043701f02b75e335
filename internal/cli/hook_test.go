package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/hook"
	"github.com/memweir/memweir/internal/prompt"
)

// hook returns the context that it adds.
func (m *machine) hook(name, input string, flags ...string) string {
	m.t.Helper()
	m.stdin = input
	defer func() { m.stdin = "" }()
	stdout, stderr := m.exits(exitOK, append([]string{"hook", name}, flags...)...)
	if stderr != "" {
		m.t.Errorf("hook %s: %s", name, stderr)
	}
	if stdout == "" {
		return ""
	}
	return decode[map[string]map[string]string](m.t, stdout)["hookSpecificOutput"]["additionalContext"]
}

func (m *machine) recall(session, text string, flags ...string) string {
	m.t.Helper()
	return m.hook("recall", fmt.Sprintf(`{"session_id": %q, "hook_event_name": "UserPromptSubmit", "prompt": %q}`, session, text), flags...)
}

func TestRecallGivesAConversationEachMemoryOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		t.Chdir(m.repository("shop"))
		m.ok("absorb", "-p", "shop", "Billing runs on PostgreSQL 16")
		m.ok("absorb", "-p", "garden", "Billing runs on paper")
		m.ok("absorb", "--type", "dead_end", "Billing runs badly on MongoDB")
		const asked = "What runs billing?"
		text := m.recall("a", asked)
		contains(t, text, "PostgreSQL 16", "dead end", "MongoDB")
		lacks(t, text, "paper")
		if again := m.recall("a", asked) + m.recall("b", "yes") + m.recall("b", "recipe for banana bread"); again != "" {
			t.Errorf("got %s", again)
		}
		m.ok("update", "1", "Billing runs on PostgreSQL 18")
		contains(t, m.recall("a", asked), "PostgreSQL 18")
		lacks(t, m.recall("b", asked), "PostgreSQL 16")

		m.hook("session-start", `{"session_id": "a", "source": "resume"}`)
		lacks(t, m.recall("a", asked), "MongoDB")
		contains(t, m.hook("session-start", `{"session_id": "a", "source": "compact"}`), "PostgreSQL 18")
		text = m.recall("a", asked)
		contains(t, text, "MongoDB")
		lacks(t, text, "PostgreSQL")
	})
}

func TestRecallKeepsToItsLimits(t *testing.T) {
	m := newMachine(t)
	for i := range 7 {
		m.ok("absorb", fmt.Sprintf("Tulips bloom %d", i), fmt.Sprintf("Invoices go out %d. %s", i, strings.Repeat("Счета уходят ночью. ", 30)))
		m.ok("absorb", "--type", "dead_end", fmt.Sprintf("Tulips bloom in no cellar %d", i))
	}
	for _, asked := range []string{"tulips bloom", "invoices", "invoices\n" + strings.Repeat("at frame 12\n", 9000) + "tulips"} {
		if text := m.recall("", asked); text == "" || strings.Count(text, "\n#") > hook.RecallMemories || prompt.Tokens(text) > hook.RecallTokens {
			t.Errorf("%.20q gave %s", asked, text)
		}
	}
}

func TestRecallReadsThroughTheRunningServerOfItsOwnAgent(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "Tulips bloom in spring")
	m.mcpSession()
	m.env = map[string]string{"MEMWEIR_DATA_DIR": m.dataDir, "MEMWEIR_EMBEDDER": "openai", "MEMWEIR_EMBEDDING_MODEL": "m", "MEMWEIR_EMBEDDING_BASE_URL": "no URL"}
	m.stdin = `{"prompt": "tulips"}` // With these settings, no hook can open the store itself.
	for range 50 {                   // A starved machine may miss the greeting.
		if strings.Contains(m.ok("hook", "recall"), "Tulips bloom") {
			lacks(t, m.ok("hook", "recall", "--agent", "scout"), "Tulips")
			return
		}
	}
	t.Error("nothing was recalled")
}

func TestWhatIsObservedIsReadBackAndHandedOff(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		t.Chdir(m.repository("shop"))
		scout, secret := m.asAgent("scout"), "ghp_"+strings.Repeat("a1B2", 9)
		for _, event := range []string{
			`"UserPromptSubmit", "prompt": "Fix the refunds with ` + secret + ` <private>for Ana</private>"`,
			`"PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "pay/refund.go"}`,
			`"PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make check"}, "error": "Exit code 2\nrounding is off"`,
			`"PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make lint"}, "error": "Exit code 2"`,
			`"PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make lint"}`,
			`"SessionEnd"`,
		} {
			if text := m.hook("observe", `{"session_id": "one", "hook_event_name": `+event+`}`, scout...); text != "" {
				t.Errorf("printed %s", text)
			}
		}
		_ = filepath.WalkDir(m.dataDir, func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path)
			lacks(t, string(content), secret, "for Ana")
			return nil
		})
		var reader []string // Locally an admin, who lands them as the agent's.
		if m.remote != nil {
			reader = scout
		}
		contains(t, m.ok(append([]string{"sessions", "--json"}, reader...)...), `"owner":"scout"`, `"project":"shop"`, `"status":"ended"`, `"observation_count":5`)
		for _, start := range []string{`{"session_id": "two", "source": "startup"}`, `{"session_id": "one", "source": "compact"}`} {
			text := m.hook("session-start", start, scout...)
			contains(t, text, "Fix the refunds", "pay/refund.go", "make check", "rounding is off")
			lacks(t, text+m.hook("session-start", start, m.asAgent("other")...), "make lint")
		}
		lacks(t, m.hook("session-start", `{"session_id": "two"}`, m.asAgent("other")...), "refunds")
		t.Chdir(t.TempDir())
		lacks(t, m.hook("session-start", `{"session_id": "two"}`, scout...), "refunds")
	})
}

func TestNoHookFailsOrPrintsOnBadInput(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"session-start", "recall", "observe", "deliver", "stop"} {
		for _, m.stdin = range []string{"", "null", "[]", "\xff", `{"prompt": 7}`, `{"session_id": "s", "prompt": "tulips", "cwd": "\u0000"}`} {
			for _, flags := range [][]string{nil, {"--store=none"}, {"--server=no URL"}, {"--settings-from", t.TempDir()}, {"--agent=*"}, {"--what"}} {
				if stdout := m.ok(append([]string{"hook", name}, flags...)...); stdout != "" {
					t.Errorf("%s %v printed %s", name, flags, stdout)
				}
			}
		}
	}
}

func TestAFactWarnsOnceItsFileHasChanged(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		home := t.TempDir()
		sh := func(dir, script string) string {
			t.Helper()
			t.Chdir(filepath.Join(home, dir))
			cmd := exec.Command("sh", "-ec", script)
			cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			return strings.TrimSpace(string(output))
		}
		sh("", `git config --global user.name T; git config --global user.email t@example.com; git init -q shop; git init -q other; echo x >outside.go`)
		commit := sh("shop", `mkdir pay; echo one >pay/refund.go; echo A=b >.env; ln -s ../outside.go link.go; git add pay; git commit -qm one
			git pack-refs --all; echo two >pay/refund.go; git rev-parse HEAD`)
		m.ok("absorb", "Refunds are rounded in pay/refund.go:12, not in ../outside.go, link.go or .env")
		contains(t, m.ok("get", "1", "--json"), commit)
		for _, step := range []struct{ dir, script, want string }{
			{"shop", `git commit -qa --amend -m rewritten; echo y >../outside.go; echo A=c >.env`, ""},
			{"shop/pay", `printf 'two\r\n' >refund.go`, ""},
			{"shop/pay", `echo three >refund.go`, "pay/refund.go has changed"},
			{"other", `true`, ""},
			{"", `git clone -q shop clone; rm -r clone/pay; git -C shop worktree add -q ../tree; mv shop moved`, ""},
			{"clone", `true`, "pay/refund.go is gone"},
			{"moved", `true`, "pay/refund.go has changed"},
		} {
			sh(step.dir, step.script)
			m.env["MEMWEIR_PROJECT"] = "any"
			for _, text := range []string{m.recall("", "how are refunds rounded"), m.ok("search", "refunds"), m.callTool("memory_get", `{"memory_id": 1}`)} {
				if contains(t, text, "Refunds are rounded", step.want); step.want == "" {
					lacks(t, text, "has changed", "have changed", "gone")
				}
			}
		}
	})
}
