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
	surface.Check(t, "commands", append(lines, "memweir serve --addr: default "+cfg.Addr))
}

func TestJSONOutputIsAsPromised(t *testing.T) {
	m := newMachine(t)
	m.env["HOME"] = t.TempDir()
	folder, gate := t.TempDir(), m.file("gate.wasm", wasmtest.Gate(wasmtest.Pass))
	export := filepath.Join(folder, "all.jsonl")
	conflict := m.file("conflict.jsonl", []byte(`{"id":1,"content":"The lift works"}
{"id":2,"content":"The lift is broken"}
{"kind":"link","from":2,"to":1,"type":"contradicts"}`))
	var lines []string
	for _, call := range [][]string{
		{"version"}, {"init"}, {"import", conflict, "--strategy", "append"},
		{"module deploy", gate, "--name", "guard"}, {"module deploy", gate, "--name", "guard", "--shadow"},
		{"absorb", "The stairs are shut", "-t", "house"}, {"absorb", "The stairs are open", "--supersedes", "3"},
		{"search", "lift"}, {"context", "lift stairs today"}, {"list"}, {"get", "2"}, {"history", "4"},
		{"review"}, {"review scan"}, {"review resolve", "2", "--keep", "new"},
		{"update", "4", "The stairs are wet"}, {"delete", "5"}, {"restore", "5"}, {"purge", "3", "--yes"},
		{"module list"}, {"module logs", "guard"}, {"module replay", gate}, {"module rollback", "guard"}, {"module remove", "guard"},
		{"export", export}, {"import", export, "--strategy", "merge"}, {"import", export, "--strategy", "replace"}, {"import", "--undo"},
		{"sweep"}, {"backup", folder}, {"doctor"}, {"contract validate"}, {"connect", "cursor"},
		{"token create", "--label", "ci"}, {"token list"}, {"token revoke", "ci"},
	} {
		output := m.ok(slices.Concat(strings.Fields(call[0]), call[1:], []string{"--json"})...)
		lines = append(lines, surface.Keys(call[0]+" ", decode[any](t, output))...)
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
	for _, flag := range node.Flags {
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
	_, _ = config.Load(func(name string) string { // It goes on reading after what is missing here.
		if strings.HasPrefix(name, "MEM") || strings.Contains(name, "TOKEN") {
			read = append(read, name)
		}
		return env[name]
	}, config.Flags{})
	surface.Check(t, "settings", read)
}
