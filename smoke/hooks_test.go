//go:build unix

package smoke

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

func runHook(t *testing.T, m *rig.Machine, name, input string) string {
	t.Helper()
	cmd := m.Command(m.Binary, "hook", name)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		t.Error(err)
	}
	return string(output)
}

// Nothing here reads sessions on the agent's machine, which would deliver them itself.
func TestTenHooksAtOnceReachTheServerByThemselves(t *testing.T) {
	host, agent := newMachine(t), newMachine(t)
	host.Setenv("MEMWEIR_EMBEDDER", "none")
	server, err := host.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	agent.Setenv("MEMWEIR_SERVER", server.URL)
	agent.Setenv("MEMWEIR_TOKEN", server.Token)
	var hooks sync.WaitGroup
	for i := range 10 {
		hooks.Go(func() {
			runHook(t, agent, "observe", fmt.Sprintf(`{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make %d"}}`, i))
		})
	}
	hooks.Wait()
	var timeline string
	for deadline := time.Now().Add(time.Minute); strings.Count(timeline, `"make `) != 10; time.Sleep(50 * time.Millisecond) {
		if timeline, _ = host.Run("timeline", "s", "--json"); time.Now().After(deadline) {
			t.Fatalf("the server has %s", timeline)
		}
	}
}

func TestRecallDoesNotWaitOnAServerThatHangsOrHasDied(t *testing.T) {
	m := newMachine(t)
	m.Setenv("MEMWEIR_EMBEDDER", "none")
	_, err := m.Run("absorb", backupFact)
	check(t, err)
	stdin, keepOpen, err := os.Pipe()
	check(t, err)
	defer stdin.Close()
	defer keepOpen.Close()
	cmd := m.Command(m.Binary, "mcp")
	cmd.Stdin = stdin
	mcp, err := rig.Start(cmd)
	check(t, err)
	t.Cleanup(mcp.Kill)
	check(t, mcp.AwaitLog("serving MCP"))
	for _, signal := range []syscall.Signal{syscall.SIGCONT, syscall.SIGSTOP, syscall.SIGKILL} {
		check(t, cmd.Process.Signal(signal))
		wantContains(t, runHook(t, m, "recall", `{"prompt": "where is the nightly dump written"}`), backupFact)
	}
}
