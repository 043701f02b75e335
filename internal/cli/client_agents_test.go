package cli

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// repository returns the directory of a new git repository.
func (m *machine) repository(name string) string {
	return filepath.Dir(filepath.Dir(m.file(name+"/.git/HEAD", []byte("ref: refs/heads/main\n"))))
}

// mcpSession connects the SDK's client to a `memweir mcp`, for the length of the test.
func (m *machine) mcpSession() *sdk.ClientSession {
	var stderr stream
	stdin, requests := io.Pipe()
	answers, stdout := io.Pipe()
	p, status := m.process(nil, &stderr), make(chan int, 1)
	p.stdin, p.stdout = stdin, stdout
	go func() {
		defer stdout.Close()
		status <- run(m.t.Context(), []string{"mcp"}, p)
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(m.t.Context(), &sdk.IOTransport{Reader: answers, Writer: requests}, nil)
	if err != nil {
		m.t.Fatalf("%v\n%s", err, &stderr)
	}
	m.t.Cleanup(func() {
		_ = session.Close()
		<-status
	})
	return session
}

func TestAnAgentFilesUnderItsRepositorysProject(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "-p", "api", "Tulips bloom in spring")
		shop := m.repository("shop")
		t.Chdir(shop)
		session := m.mcpSession()
		t.Chdir(m.repository("elsewhere")) // A server in this process must not be the one to know.
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "memory_absorb", Arguments: map[string]any{"facts": []string{"The logo is green"}}})
		if err != nil || result.IsError {
			t.Fatalf("got %+v, %v", result, err)
		}
		contains(t, m.ok("get", "2", "--json"), `"content":"The logo is green","project":"shop"`)

		m.stdin = `{"cwd": "` + filepath.ToSlash(shop) + `"}`
		briefing := m.ok("hook", "session-start")
		contains(t, briefing, "the project shop", "The logo is green")
		lacks(t, briefing, "Tulips")
	})
}

// claudeCode is an agent that runs what its files say, under the variables that it inherits.
type claudeCode struct {
	t         *testing.T
	home      string
	inherited map[string]string
}

func (a claudeCode) read(path ...string) string {
	a.t.Helper()
	text, err := os.ReadFile(filepath.Join(append([]string{a.home}, path...)...))
	if err != nil {
		a.t.Fatal(err)
	}
	return string(text)
}

// memories returns what its MCP server lists, and what its first hook prints.
func (a claudeCode) memories() (listed, briefing string) {
	a.t.Helper()
	entry := decode[struct {
		MCPServers map[string]struct {
			Args []string
			Env  map[string]string
		}
	}](a.t, a.read(".claude.json")).MCPServers["memweir"]
	m := &machine{t: a.t, env: map[string]string{"MEMWEIR_PROJECT": "web"}}
	maps.Copy(m.env, a.inherited)
	for _, flag := range entry.Args[1:] { // The hook has the same ones, in a shell's quotes.
		contains(a.t, strings.ReplaceAll(a.read(".claude", "settings.json"), `'\\''`, "'"), flag)
	}
	briefing = m.ok(append([]string{"hook", "session-start", "--settings-from", filepath.Join(a.home, ".claude.json")}, entry.Args[1:]...)...)
	maps.Copy(m.env, entry.Env)
	return m.callTool("memory_list", `{}`, entry.Args[1:]...), briefing
}

func TestConnectSwitchesAnAgentBetweenItsStoreAndAServer(t *testing.T) {
	server, m := newClient(t), newMachine(t)
	server.ok("absorb", "-p", "web", "On the server")
	m.ok("absorb", "-p", "web", "On the laptop")
	token := server.host().firstToken()
	m.env["HOME"], m.env["MEMWEIR_TOKEN"] = t.TempDir(), token
	m.env["USERPROFILE"] = m.env["HOME"]
	agent := claudeCode{t, m.env["HOME"], map[string]string{"MEMWEIR_TOKEN": token}}
	for _, flags := range [][]string{{"--with-hooks"}, {"--server", server.serverURL()}, {}} {
		stdout, stderr := m.exits(exitOK, append([]string{"connect", "claude-code"}, flags...)...)
		lacks(t, stdout+stderr+agent.read(".claude.json")+agent.read(".claude", "settings.json"), token, "warning")
		want, other := "On the laptop", "On the server"
		if len(flags) == 2 {
			want, other = other, want
		} else {
			lacks(t, agent.read(".claude.json")+agent.read(".claude", "settings.json"), server.serverURL())
		}
		listed, briefing := agent.memories()
		contains(t, listed, want)
		contains(t, briefing, want)
		lacks(t, listed+briefing, other)
	}
}

func TestConnectKeepsTheTokenInAPrivateFile(t *testing.T) {
	m := newClient(t)
	m.env["HOME"] = t.TempDir()
	token := m.environment()["MEMWEIR_TOKEN"]
	own, open := m.file("own.token", []byte(token)), m.file("open.token", []byte(token))
	if err := os.Chmod(open, 0o644); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Dir(own))
	lacks(t, m.ok("connect", "cursor", "--print"), token)
	absent(t, m.dataDir)
	for _, given := range []string{"own.token", open, ""} {
		m.ok("connect", "cursor", "--token-file", given)
		text := claudeCode{t: t, home: m.env["HOME"]}.read(".cursor", "mcp.json")
		lacks(t, text, token)
		args := decode[map[string]map[string]struct{ Args []string }](t, text)["mcpServers"]["memweir"].Args
		path := strings.TrimPrefix(args[len(args)-1], "--token-file=")
		saved, _ := os.ReadFile(path)
		info, err := os.Stat(path)
		if err != nil || strings.TrimSpace(string(saved)) != token || (path == own) != (given == "own.token") ||
			runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("given %q, the token is in %s: %v, %v", given, path, info, err)
		}
	}
}

func TestAnAgentsEntryMovesToAServerOnlyWithAnAgentsToken(t *testing.T) {
	server, m := newClient(t), newMachine(t)
	m.env["HOME"] = t.TempDir()
	m.ok("connect", "cursor", "--agent", "scout")
	nobodys, scouts := server.newToken(), server.newToken("--agent", "scout")
	m.fails(exitUsage, "bad_request", "an agent's token", "connect", "cursor", "--server", server.serverURL(), "--token-file", nobodys)
	m.ok("connect", "cursor", "--server", server.serverURL(), "--token-file", scouts)

	server.remote.worker.stop()
	_, stderr := m.exits(exitOK, "connect", "cursor", "--server", server.serverURL(), "--token-file", scouts)
	contains(t, stderr, "warning", "cannot reach the server")
}

// With --print, no server is contacted.
func TestPlainHTTPBeyondLoopbackIsWarnedOf(t *testing.T) {
	m := newMachine(t)
	m.env["HOME"], m.env["MEMWEIR_TOKEN"] = t.TempDir(), "mw_token"
	for server, want := range map[string]bool{"http://memory.invalid": true, "https://memory.invalid": false, "http://localhost:8920": false} {
		if _, stderr := m.exits(exitOK, "connect", "cursor", "--print", "--server", server); strings.Contains(stderr, "unencrypted") != want {
			t.Errorf("%s: %s", server, stderr)
		}
	}
}
