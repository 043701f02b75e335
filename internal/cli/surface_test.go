package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/contracts/surface"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/hook"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/wasm/wasmtest"
)

func TestCommandsAreAsPromised(t *testing.T) {
	lines := commandLines(newParser(new(root), process{}, func(int) {}).Model.Node)
	m := newMachine(t)
	m.env["HOME"] = t.TempDir()
	_, refusal := m.exits(exitUsage, "connect", "nobody")
	for name := range strings.SplitSeq(regexp.MustCompile(`one of (.*), not`).FindStringSubmatch(refusal)[1], ", ") {
		lines = append(lines, fmt.Sprintf("memweir connect <1>: may be %q", name))
	}
	cfg, err := config.Load(func(name string) string { return m.env[name] }, config.Flags{})
	if err != nil {
		t.Fatal(err)
	}
	for status, args := range map[int][]string{0: {"version"}, 1: {"get", "1"}, 2: {"get"}} {
		m.exits(status, args...)
		lines = append(lines, fmt.Sprintf("memweir %s, without a store: exits %d", strings.Join(args, " "), status))
	}
	// The parser knows nothing of these values, so each is tried.
	rows := m.file("rows.csv", []byte("content,created_at\nThe lift works,01/02/2024\n"))
	for _, values := range [][2]string{{"append", "dmy"}, {"merge", "mdy"}, {"replace", "dmy"}} {
		m.ok("import", rows, "--strategy", values[0], "--date-order", values[1])
		lines = append(lines, fmt.Sprintf("memweir import --strategy: may be %q", values[0]), fmt.Sprintf("memweir import --date-order: may be %q", values[1]))
	}
	// Nor that contract live needs two flags, one of which has the name of a global flag too.
	hello := decode[welcome](t, m.serve("--json").stdout.String())
	m.fails(exitUsage, "bad_request", "--base", "contract", "live", "--token-file", hello.TokenFile)
	for _, flag := range []string{"--base", "--server"} {
		m.fails(exitUsage, "bad_request", "--token-file", "contract", "live", flag, hello.URL)
		m.ok("contract", "live", flag, hello.URL, "--token-file", hello.TokenFile)
	}
	lines[slices.Index(lines, "memweir contract live: requires []")] = "memweir contract live: requires [--base --token-file]"
	lines = append(lines, "memweir contract live --base: also --server")
	surface.Check(t, "commands", append(lines, "memweir serve --addr: default "+cfg.Addr))
}

func TestJSONOutputIsAsPromised(t *testing.T) {
	m := newMachine(t)
	m.env["HOME"] = t.TempDir()
	folder, gate := t.TempDir(), m.file("gate.wasm", wasmtest.Gate(wasmtest.Pass))
	export, moves := filepath.Join(folder, "all.jsonl"), filepath.Join(folder, "moves.json")
	conflict := m.file("conflict.jsonl", []byte(`{"id":1,"content":"The lift works"}
{"id":2,"content":"The lift is broken"}
{"kind":"link","from":2,"to":1,"type":"contradicts"}`))
	module := filepath.Join(t.TempDir(), "mine")
	var lines []string
	called := map[string]bool{"mcp": true} // Its tools have listings of their own.
	note := func(command, output string) {
		called[command] = true
		result := decode[map[string]any](t, output)
		for _, counts := range []string{"projects", "types", "tags", "months", "ages"} {
			if byName, ok := result[counts].(map[string]any); ok && command == "stats" {
				clear(byName) // Its keys depend on the memories, and on the day.
			}
		}
		lines = append(lines, surface.Keys(command+" ", result)...)
	}
	twins := m.file("twins.jsonl", []byte(`{"content": "The door sticks"}`+"\n"+`{"content": "The door sticks."}`))
	m.knowEndpoint(nil)
	for _, call := range [][]string{
		{"version"}, {"init", "--first-token"}, {"import", conflict, "--strategy", "append", "--dry-run"}, {"import", conflict, "--strategy", "append"},
		{"module deploy", gate, "--name", "guard"}, {"module deploy", gate, "--name", "guard", "--shadow"},
		{"absorb", "The stairs are shut", "-t", "house"}, {"absorb", "The stairs are open", "--supersedes", "3"},
		{"search", "lift"}, {"context", "lift stairs today"}, {"list"}, {"stats"}, {"get", "2"}, {"history", "4"},
		{"review"}, {"review scan"}, {"review resolve", "2", "--keep", "new"},
		{"update", "4", "The stairs are wet"}, {"delete", "5"}, {"restore", "5"}, {"purge", "3", "--yes"},
		{"module list"}, {"module logs", "guard"}, {"module replay", gate}, {"module rollback", "guard"}, {"module remove", "guard"},
		{"export", export}, {"import", export, "--strategy", "merge"}, {"import", export, "--strategy", "replace"}, {"import", "--undo"},
		{"sweep"}, {"backup", folder}, {"doctor"}, {"contract validate"}, {"connect", "cursor"},
		{"token create", "--label", "ci"}, {"token list"}, {"token revoke", "ci"}, {"audit", "-n", "1"},
		{"absorb", "--dry-run", "The roof leaks"}, {"connect", "cursor", "--print"}, {"connect", "cursor", "--remove"},
		{"doctor", "--init", "--config", filepath.Join(folder, "doctor.json")},
		{"module init", module}, {"module build", module}, {"module test", gate, filepath.Join(module, "cases.json")},
		{"import", twins, "--strategy", "append"}, {"duplicates"}, {"merge", "6", "7"},
		{"section", "Doors"}, {"hierarchy"}, {"digest", "door"}, {"boost", "8"}, {"update", "8", "--metadata", `{"type":"todo"}`}, {"close", "8"},
		{"sync", m.file("note.md", []byte("The gate is blue."))}, {"document list"}, {"document get", "note.md"}, {"document delete", "note.md"},
		{"image add", "8", m.file("door.png", imagetest.PNG(1, 0))}, {"image get", "8", "-o", filepath.Join(folder, "door.png")}, {"image remove", "8"},
		{"update", "8", "--project", "shed", "--metadata", `{"project":"barn"}`},
		{"refile", "--preview", moves}, {"refile", "--apply", moves}, {"refile", "--rename", "shed", "barn"},
		{"absorb", "Ana prefers email", "--subject", "ana"}, {"subject list"}, {"subject export", "ana", filepath.Join(folder, "ana.jsonl")},
		{"absorb", "Ana Lima owns PAY-1"}, {"entities"}, {"graph"},
		{"subject erase", "ana", "--yes"},
		{"reembed", "--model", "openai:tiny"},
	} {
		var stdout, stderr stream
		status := run(t.Context(), slices.Concat(strings.Fields(call[0]), call[1:], []string{"--json"}), m.process(&stdout, &stderr))
		if status != exitOK && call[0] != "module test" { // This gate fails a case, which shows more fields.
			t.Fatalf("memweir %q exited %d: %s%s", call, status, &stdout, &stderr)
		}
		note(call[0], stdout.String())
	}
	failure, _ := m.exits(exitFailure, "get", "999", "--json")
	note("any failure", failure)

	other, plan := newMachine(t), filepath.Join(folder, "plan.json")
	other.useTier("MEMWEIR_LLM_", chat.OpenAI, obliging)
	other.importTwice("The door sticks")
	for _, call := range [][]string{{"enrich"}, {"consolidate", "--save", plan}, {"consolidate", "--apply", "--plan", plan}, {"consolidate", "--undo", "3"}} {
		note(call[0], other.ok(append(call, "--json")...))
	}

	other.importSession()
	for _, call := range [][]string{{"sessions"}, {"timeline", "3f2a"}, {"file-history", "src/cart.go"}, {"handoff"}} {
		note(call[0], other.ok(append(call, "--json")...))
	}

	m.choose("openai", "tiny")
	hello := m.serve("--json").stdout.String()
	note("serve", hello)
	server := decode[welcome](t, hello)
	note("serve", m.ok("serve", "--json", "--check", "--addr", strings.TrimPrefix(server.URL, "http://")))
	note("contract live", m.ok("contract", "live", "--json", "--base", server.URL, "--token-file", server.TokenFile, "--write"))

	m.env["MEMWEIR_PROJECT"] = "house"
	m.ok("absorb", "The roof leaks")
	note("hook session-start", m.ok("hook", "session-start"))
	m.stdin = `{"prompt": "the roof leaks"}`
	note("hook recall", m.ok("hook", "recall"))
	m.stdin = fmt.Sprintf(`{"transcript_path": %q}`, m.file("transcript", make([]byte, hook.CaptureBytes)))
	note("hook stop", m.ok("hook", "stop"))
	m.stdin = fmt.Sprintf(`{"session_id": "codex", "turn_id": "1", "transcript_path": %q}`, m.file("rollout", make([]byte, hook.CaptureBytes)))
	note("hook stop", m.ok("hook", "stop"))

	called["hook observe"], called["hook deliver"], called["hook prepare"] = true, true, true // they print nothing
	called["fetch-judge"] = true                                                              // only memweir runs it, and it prints nothing
	for _, command := range newParser(new(root), process{}, nil).Model.Leaves(false) {
		if path := command.Path(); !called[path] && (command.Parent.DefaultCmd != command || !called[command.Parent.Path()]) {
			t.Errorf("%s needs a call here", path)
		}
	}
	surface.Check(t, "command-results", lines)
}

func commandLines(node *kong.Node) (lines []string) {
	command, required := strings.TrimSpace(node.FullPath()), []string{}
	for i, argument := range node.Positional {
		lines = append(lines, valueLines(fmt.Sprintf("%s <%d>", command, i+1), argument)...)
		if argument.Required {
			required = append(required, fmt.Sprintf("<%d>", i+1))
		}
	}
	for _, flag := range slices.Concat(node.Flags, inheritedFlags(node)) {
		lines = append(lines, valueLines(command+" --"+flag.Name, flag.Value)...)
		if flag.Short != 0 {
			lines = append(lines, fmt.Sprintf("%s --%s: also -%c", command, flag.Name, flag.Short))
		}
		for _, alias := range flag.Aliases {
			lines = append(lines, fmt.Sprintf("%s --%s: also --%s", command, flag.Name, alias))
		}
		if flag.Required {
			required = append(required, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		lines = append(lines, commandLines(child)...)
	}
	return append(lines, fmt.Sprintf("%s: requires %v", command, required))
}

// inheritedFlags returns the global flags that the first release promised for this command in particular.
func inheritedFlags(node *kong.Node) []*kong.Flag {
	var names []string
	switch node.Path() {
	case "contract live":
		names = []string{"token-file"}
	case "module deploy", "module list", "module logs", "module remove", "module replay", "module rollback":
		names = []string{"server", "token-file"}
	}
	return slices.DeleteFunc(slices.Concat(node.AllFlags(false)...), func(flag *kong.Flag) bool { return !slices.Contains(names, flag.Name) })
}

func valueLines(name string, value *kong.Value) []string {
	kind := "one value"
	if value.IsBool() {
		kind = "a switch"
	} else if value.IsCumulative() {
		kind = "many values"
	}
	lines := []string{name + ": " + kind}
	if value.Default != "" {
		lines = append(lines, name+": default "+value.Default)
	}
	if value.Enum != "" {
		for _, choice := range value.EnumSlice() {
			lines = append(lines, fmt.Sprintf("%s: may be %q", name, choice))
		}
	}
	return lines
}

// The environment turns on every part that has settings of its own.
func TestSettingsAreAsPromised(t *testing.T) {
	env := map[string]string{
		"MEMWEIR_DATABASES": `{"store1": "d1://account/database", "store2": "libsql://db.turso.io", "import": "d1://account/source"}`,
		"MEMWEIR_EMBEDDER":  "openai", "MEMWEIR_JUDGE": "llm",
		"MEMWEIR_LLM_BASE_URL": "https://llm.example.com", "MEMWEIR_LLM_MODEL": "fast", "MEMWEIR_LLM_STRONG_MODEL": "strong",
	}
	read := []string{pingVariable, pingFileVariable}
	for _, env["MEMWEIR_SERVER"] = range []string{"", "http://127.0.0.1:8920"} {
		_, _ = config.Load(func(name string) string { // It goes on reading after what is missing here.
			if strings.HasPrefix(name, "MEM") || strings.HasPrefix(name, "XDG_") || strings.Contains(name, "TOKEN") {
				read = append(read, name)
			}
			return env[name]
		}, config.Flags{})
	}
	surface.Check(t, "settings", read)
}
