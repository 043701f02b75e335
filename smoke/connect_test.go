package smoke

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

const absorbOverMCP = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"smoke","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"memory_absorb","arguments":{"facts":[%q]}}}
`

// The test plays Claude Code: it runs what the settings files say, in an environment without memweir's variables.
func TestTwoRepositoriesGetTwoProjectsAfterOneConnect(t *testing.T) {
	program, err := binary()
	check(t, err)
	home := filepath.Join(t.TempDir(), "Jo's $home")
	check(t, os.Mkdir(home, 0o700))
	m, err := rig.NewMachine(program, home)
	check(t, err)
	m.Setenv("CLAUDE_CONFIG_DIR", "")
	_, err = m.Run("connect", "claude-code", "--with-hooks", "--capture", "--data-dir", "kept here")
	check(t, err)

	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	for _, file := range []string{".claude.json", ".claude/settings.json"} {
		data, err := os.ReadFile(filepath.Join(home, file))
		check(t, err)
		check(t, json.Unmarshal(data, &settings))
	}
	run := func(cmd *exec.Cmd, repository, stdin string) string {
		cmd.Dir, cmd.Stdin, cmd.Env = filepath.Join(home, repository), strings.NewReader(stdin), append(cmd.Env, "HOME="+home)
		output, err := cmd.Output()
		check(t, err)
		return string(output)
	}

	facts := map[string]string{"shop": backupFact, "garden": "Tulips bloom in spring"}
	for repository, fact := range facts {
		check(t, m.Command("git", "init", "--quiet", repository).Run())
		entry := settings.MCPServers["memweir"]
		server := exec.Command(entry.Command, entry.Args...)
		for name, value := range entry.Env {
			server.Env = append(server.Env, name+"="+value)
		}
		for line := range strings.Lines(run(server, repository, fmt.Sprintf(absorbOverMCP, fact))) {
			wantContains(t, line, `{"jsonrpc":"2.0"`)
		}
	}
	for repository, fact := range facts {
		input := fmt.Sprintf(`{"cwd": %q, "source": "startup"}`, filepath.Join(home, repository))
		briefing := run(exec.Command("sh", "-c", settings.Hooks["SessionStart"][0].Hooks[0].Command), "", input)
		if wantContains(t, briefing, fact); strings.Count(briefing, `\n#`) != 1 {
			t.Errorf("%s is told of another project: %s", repository, briefing)
		}
	}
	var asked string
	for range 6 {
		asked += run(exec.Command("sh", "-c", settings.Hooks["Stop"][0].Hooks[0].Command), "shop", `{"session_id": "one"}`)
	}
	wantContains(t, asked, "memory_absorb")
}
