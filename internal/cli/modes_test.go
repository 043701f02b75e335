package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

// inBothModes runs a test once on a store of the machine's own, and once through a server.
func inBothModes(t *testing.T, test func(t *testing.T, m *machine)) {
	t.Run("local", func(t *testing.T) { test(t, newMachine(t)) })
	t.Run("server", func(t *testing.T) { test(t, newClient(t)) })
}

// A remote is the server that a machine works through. It runs under the machine's settings, so a test sets them
// alike in both modes, and it is restarted when they change.
type remote struct {
	host   *machine
	worker *worker
	url    string
}

// clientSettings are those that stay with the command, and do not go to its server.
var clientSettings = []string{"MEMWEIR_DATA_DIR", "MEMWEIR_PROJECT", "MEMWEIR_TOOL_PROFILE", "MEMWEIR_TOOL_OUTPUT", "MEMWEIR_D1_TOKEN_IMPORT", "HOME", "COLUMNS"}

// newClient returns a machine that works through a server, and must keep no memories or models itself.
func newClient(t *testing.T) *machine {
	m := newMachine(t)
	m.remote = &remote{host: newMachine(t)}
	t.Cleanup(func() {
		entries, _ := os.ReadDir(m.dataDir)
		for _, entry := range entries {
			if name := entry.Name(); name != "capture" && name != "hooks" && filepath.Ext(name) != ".token" { // of the hooks, and of connect
				t.Errorf("the client has made %s", name)
			}
		}
	})
	return m
}

// another returns a fresh machine in the same mode.
func (m *machine) another() *machine {
	if m.remote != nil {
		return newClient(m.t)
	}
	return newMachine(m.t)
}

// host returns the machine that has the store, for the commands that need it.
func (m *machine) host() *machine {
	r := m.remote
	if r == nil {
		return m
	}
	env := maps.Clone(m.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return slices.Contains(clientSettings, name) })
	env["MEMWEIR_DATA_DIR"], env["MEMWEIR_SNAPSHOT_DIR"] = r.host.dataDir, filepath.Join(r.host.dataDir, "snapshots")
	if !maps.Equal(env, r.host.env) {
		if r.worker != nil {
			r.worker.stop()
		}
		r.host.env, r.worker = env, nil
	}
	return r.host
}

// serverURL starts the machine's server if need be.
func (m *machine) serverURL() string {
	if r, host := m.remote, m.host(); r.worker == nil {
		r.worker = host.serve("--json")
		r.url = decode[welcome](m.t, r.worker.stdout.String()).URL
	}
	return m.remote.url
}

// environment returns the variables that a command sees.
func (m *machine) environment() map[string]string {
	if m.remote == nil {
		return m.env
	}
	env := map[string]string{"MEMWEIR_SERVER": m.serverURL(), "MEMWEIR_TOKEN": m.host().firstToken()}
	for _, name := range clientSettings {
		env[name] = m.env[name]
	}
	return env
}

// newToken makes a token on the machine's server, and returns its file.
func (m *machine) newToken(args ...string) string {
	m.t.Helper()
	m.serverURL() // Only a server without tokens makes the first one.
	token := m.host().ok(append([]string{"token", "create"}, args...)...)
	m.remote.worker.stop() // which is quicker than waiting for it to notice
	m.remote.worker = nil
	return m.file("token", []byte(strings.TrimSpace(token)))
}

// author is the name under which the machine's commands write.
func (m *machine) author() string {
	if m.remote == nil {
		return memory.Admin().Name()
	}
	return "admin" // the first token's label
}

// asAgent returns the flags that make mcp and the hooks act as that agent, or with "" as none.
func (m *machine) asAgent(name string) []string {
	if m.remote == nil {
		return []string{"--agent", name}
	}
	return []string{"--token-file", m.newToken("--agent", name)}
}
