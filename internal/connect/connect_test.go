package connect

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func machine(t *testing.T, goos string, env map[string]string) Machine {
	return Machine{OS: goos, Home: t.TempDir(), Getenv: func(name string) string { return env[name] }}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o640) != nil {
		t.Fatal("cannot write", path)
	}
}

func apply(t *testing.T, m Machine, r Request) []Change {
	t.Helper()
	changes, err := Plan(m, r)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		must(c.Apply())
	}
	return changes
}

// edited plans a request against one text.
func edited(text string, r Request) (string, error) {
	changes, err := plan(Machine{Home: os.TempDir(), Getenv: func(string) string { return "" }}, r, func(string) (string, error) { return text, nil })
	if err != nil {
		return "", err
	}
	return changes[len(changes)-1].Text, nil
}

func TestEachAgentOnEachSystem(t *testing.T) {
	const usual = `{"mcpServers":{"memweir":{"args":["mcp"],"command":"/m","env":{"A":"b","MEMWEIR_TOOL_OUTPUT":"compact"}}}}`
	for goos, config := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"} {
		for _, c := range []struct{ agent, user, project, want string }{
			{"claude-code", ".claude.json", ".mcp.json", `{"mcpServers":{"memweir":{"args":["mcp"],"command":"/m","env":{"A":"b","MEMWEIR_TOOL_OUTPUT":"compact"},"type":"stdio"}}}`},
			{"claude-desktop", config + "/Claude/claude_desktop_config.json", "", usual},
			{"codex", ".codex/config.toml", ".codex/config.toml", strings.Replace(usual, "mcpServers", "mcp_servers", 1)},
			{"cursor", ".cursor/mcp.json", ".cursor/mcp.json", usual},
			{"gemini", ".gemini/settings.json", ".gemini/settings.json", usual},
			{"opencode", ".config/opencode/opencode.json", "opencode.json", `{"mcp":{"memweir":{"command":["/m","mcp"],"environment":{"A":"b","MEMWEIR_TOOL_OUTPUT":"compact"},"type":"local"}}}`},
			{"vscode", config + "/Code/User/mcp.json", ".vscode/mcp.json", `{"servers":{"memweir":{"args":["mcp"],"command":"/m","env":{"A":"b","MEMWEIR_TOOL_OUTPUT":"compact"},"type":"stdio"}}}`},
		} {
			m, project := machine(t, goos, nil), t.TempDir()
			for dir, path := range map[string]string{"": filepath.Join(m.Home, c.user), project: filepath.Join(project, c.project)} {
				r := Request{Agent: c.agent, ProjectDir: dir, Binary: "/m", Env: map[string]string{"A": "b"}}
				if path == project {
					if _, err := Plan(m, r); err == nil {
						t.Errorf("%s has no project file, yet one was planned", c.agent)
					}
					continue
				}
				apply(t, m, r)
				must(newChange(path, readFile, func(d *document) {
					if got := compactJSON(d.values); got != c.want {
						t.Errorf("%s on %s: %s holds %s", c.agent, goos, path, got)
					}
				}))
			}
		}
	}
}

func TestFoldersThatVariablesName(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "opencode/opencode.jsonc"), "")
	for _, c := range [][4]string{
		{"linux", "claude", "CLAUDE_CONFIG_DIR", ".claude.json"},
		{"darwin", "codex", "CODEX_HOME", "config.toml"},
		{"windows", "vscode", "APPDATA", "Code/User/mcp.json"},
		{"linux", "OpenCode", "XDG_CONFIG_HOME", "opencode/opencode.jsonc"},
	} {
		if got := must(Plan(machine(t, c[0], map[string]string{c[2]: dir}), Request{Agent: c[1]}))[0].Path; got != filepath.Join(dir, c[3]) {
			t.Errorf("%v: %s", c, got)
		}
	}
}

var samples = map[string][]string{
	"cursor": {
		"{\n\t// mine\n\t\"mcpServers\": {\n\t\t\"b\": {\"n\": 1e999}, // about b\n\t},\n\t\"a\": \"\\u00e9<\"\n}\n",
		"\ufeff{\r\n    \"mcpServers\": {\r\n        \"b\": {} // about b\r\n    }\r\n}",
		`{"mcpServers":{"z":{},"a":{}}} // the end`,
		"{\"mcpServers\": {}}\n",
	},
	"codex": {
		"", "model = 'x'",
		"\ufeff# mine\r\n[mcp_servers.b] # about b\r\nargs = [\r\n  'x',\r\n]\r\n",
		"text = '''\n[mcp_servers.memweir]\n'''\n[[other]]\na = 1\n",
	},
}

func TestConnectingIsIdempotentAndRemovingUndoesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := Request{Agent: rapid.SampledFrom([]string{"cursor", "codex"}).Draw(t, "agent")}
		original := rapid.SampledFrom(samples[r.Agent]).Draw(t, "file")
		text := original
		for range 2 {
			r.Binary, r.Flags = rapid.String().Draw(t, "binary"), rapid.SliceOfN(rapid.String(), 0, 2).Draw(t, "flags")
			r.Env = rapid.MapOfN(rapid.StringMatching(`[A-C. ]{1,2}`), rapid.String(), 0, 2).Draw(t, "env")
			text = must(edited(text, r))
			if again := must(edited(text, r)); again != text || text == original {
				t.Fatalf("%q, then %q", text, again)
			}
			if strings.Contains(original, "\r") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Fatalf("mixed line ends: %q", text)
			}
		}
		if r.Remove = true; must(edited(text, r)) != original {
			t.Fatalf("%q became %q", original, must(edited(text, r)))
		}
	})
}

func TestMerging(t *testing.T) {
	for _, c := range [][3]string{
		{"cursor", "// only this", "// only this\n{\n  \"mcpServers\": {\n    \"memweir\": {\n      \"command\": \"/m\",\n      \"args\": [\n        \"mcp\"\n      ],\n      \"env\": {\n        \"A\": \"b\",\n        \"MEMWEIR_TOOL_OUTPUT\": \"compact\"\n      }\n    }\n  }\n}"},
		{"cursor", `{"mcpServers": {"memweir": {"command": "old", /* why */ "args": ["mcp"], "env": {"KEY": "k", "A": "a"}, "x": 1}}}`,
			`{"mcpServers": {"memweir": {"command": "/m", /* why */ "args": ["mcp"], "env": {"KEY": "k", "A": "b"}, "x": 1}}}`},
		{"codex", "[mcp_servers.'memweir']\ncommand = 'old' # why\nx = 1\n\n[mcp_servers.memweir.env]\nKEY = 'k'\n\n# next\n[z]\n",
			"[mcp_servers.'memweir']\ncommand = \"/m\" # why\nx = 1\nargs = [\"mcp\"]\n\n[mcp_servers.memweir.env]\nKEY = 'k'\nA = \"b\"\n\n# next\n[z]\n"},
		{"codex", "[mcp_servers]\nmemweir = { url = 'u', env = { KEY = 'k' } }\n",
			"[mcp_servers]\nmemweir = { args = [\"mcp\"], command = \"/m\", env = { A = \"b\", KEY = \"k\" } }\n"},
		{"codex", "mcp_servers.memweir.args = [\n 'x',\n]\n[z]\n",
			"mcp_servers.memweir.args = [\"mcp\"]\nmcp_servers.memweir.command = \"/m\"\nmcp_servers.memweir.env = { A = \"b\" }\n[z]\n"},
	} {
		got, err := edited(c[1], Request{Agent: c[0], Binary: "/m", Env: map[string]string{"A": "b"}})
		if diff := cmp.Diff(c[2], got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c[1], err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "{\n\"a\": hunter2}", "line 2"},
		{"cursor", "[]", "one JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers must be an object"},
		{"cursor", "\xff\xfe{\x00", "UTF-16"},
		{"codex", "a = 1\nb = hunter2\n", "line 2"},
		{"codex", "a = 1\na = 2\n", "line 2"},
		{"codex", "mcp_servers = { a = {} }", "inline table"},
		{"emacs", "", "claude-code, claude-desktop"},
	} {
		if _, err := edited(c[1], Request{Agent: c[0]}); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", c[1], err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for agent, texts := range samples {
		for _, text := range texts {
			f.Add(text, agent == "codex")
		}
	}
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		r := Request{Agent: map[bool]string{true: "codex", false: "cursor"}[isTOML], Binary: "/m"}
		if once, err := edited(text, r); err == nil && must(edited(once, r)) != once {
			t.Fatalf("%q changes again", once)
		}
		r.Remove = true
		_, _ = edited(text, r)
	})
}

func TestApplyFollowsLinksKeepsTheModeAndBacksUp(t *testing.T) {
	m := machine(t, "linux", nil)
	link, target := filepath.Join(m.Home, ".claude.json"), filepath.Join(m.Home, "dotfiles/claude")
	write(t, target, `{"a": 1}`)
	if err := os.Symlink("dotfiles/claude", link); err != nil {
		t.Fatal(err)
	}
	for _, binary := range []string{"/one", "/one", "/two"} {
		apply(t, m, Request{Agent: "claude-code", Binary: binary})
	}
	if !strings.Contains(must(readFile(target)), "/two") || must(os.Stat(target)).Mode() != 0o640 || must(os.Readlink(link)) != "dotfiles/claude" {
		t.Errorf("the target is %v: %s", must(os.Stat(target)).Mode(), must(readFile(target)))
	}
	if backups := must(filepath.Glob(link + ".*")); len(backups) != 2 || must(readFile(backups[0])) != `{"a": 1}` {
		t.Errorf("backups: %v", backups)
	}

	late := must(Plan(m, Request{Agent: "claude-code", Remove: true}))[0]
	write(t, target, `{"b": 2}`)
	if _, err := late.Apply(); err == nil || must(readFile(target)) != `{"b": 2}` {
		t.Errorf("another program's write was lost: %v", err)
	}
}

func TestHooks(t *testing.T) {
	const original = "{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"command\": \"say done\"}]}\n    ]\n  }\n}\n"
	m := machine(t, "linux", map[string]string{"B": "b"})
	settings, binary := agents[0].hooksFile(m, ""), filepath.Join(m.Home, `it's $a "b"`, "memweir")
	write(t, settings, original)
	write(t, binary, "#!/bin/sh\nprintf '%s|' \"$@\"\n")
	if err := os.Chmod(binary, 0o755); err != nil {
		t.Fatal(err)
	}
	apply(t, m, Request{Agent: "claude-code", Binary: "/old", Hooks: map[Hook]bool{SessionStart: true, Stop: true}, Env: map[string]string{"A": "$x ${B} ${C:-c}"}})
	changes := apply(t, m, Request{Agent: "claude-code", Binary: binary, Flags: []string{"--agent=a; `b`"}})

	d := newDocument(jsonc{}, must(readFile(settings)))
	for event, name := range map[string]string{"SessionStart": "session-start", "Stop": "stop"} {
		found := findHooks(d, []string{"hooks", event}, Hook(name))
		got := string(must(exec.Command("sh", "-c", d.get(child(found[0], "command")).(string)).Output()))
		if want := "hook|" + name + "|--settings-from|" + changes[0].Path + "|--agent=a; `b`|"; got != want || len(found) != 1 {
			t.Errorf("%d hooks; the first got %s", len(found), got)
		}
	}
	if env := must(EntryEnv(changes[0].Path, m.Getenv)); env["A"] != "$x b c" {
		t.Errorf("the entry's environment is %v", env)
	}
	if apply(t, m, Request{Agent: "claude-code", Remove: true}); must(readFile(settings)) != original {
		t.Errorf("left %s", must(readFile(settings)))
	}
	if got := shellLine("windows", []string{`C:\Program Files\m.exe`, `C:\d`}); got != `'C:/Program Files/m.exe' 'C:\d'` {
		t.Errorf("on Windows: %s", got)
	}
}

func TestCarry(t *testing.T) {
	env, withheld, err := Carry(map[string]string{
		"HOME": "/h", "MEMWEIR_ADDR": ":1", "MEMORA_TAGS": "a", "MEMWEIR_MODEL_DIR": "models", "MEMWEIR_JUDGE": "",
		"MEMWEIR_LLM_API_KEY": "s", "MEMWEIR_D1_TOKEN_TEAM": "s", "TURSO_AUTH_TOKEN": "s", "MEMWEIR_EMBEDDING_API_KEY_FILE": "key",
		"MEMWEIR_DATABASES": `{"a": "a.db?mode=ro", "b": "libsql://h?mode=ro", "c": "file:c.db"}`, "MEMWEIR_SNAPSHOT_DIR": "none",
	}, "/w")
	want := map[string]string{
		"MEMWEIR_TAGS": "a", "MEMWEIR_MODEL_DIR": "/w/models", "MEMWEIR_EMBEDDING_API_KEY_FILE": "/w/key",
		"MEMWEIR_DATABASES": `{"a":"/w/a.db?mode=ro","b":"libsql://h?mode=ro","c":"file:/w/c.db"}`, "MEMWEIR_SNAPSHOT_DIR": "none",
	}
	if diff := cmp.Diff(want, env); err != nil || diff != "" || len(withheld) != 3 {
		t.Errorf("%v, withheld %v\n%s", err, withheld, diff)
	}
	for name, value := range map[string]string{"MEMWEIR_DATABASES": `{"a": "libsql://h?authToken=hunter2"}`, "MEMWEIR_LLM_BASE_URL": "https://u:hunter2@h"} {
		if _, _, err := Carry(map[string]string{name: value}, "/w"); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCarryTellsAModelsFolderFromItsName(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "mine/config.json"), "{}")
	for _, name := range []string{"MEMWEIR_EMBEDDING_MODEL", "MEMWEIR_RERANK_MODEL", "MEMWEIR_JUDGE_MODEL"} {
		for value, want := range map[string]string{"mine": filepath.Join(dir, "mine"), "org/model": "org/model"} {
			if env, _, err := Carry(map[string]string{name: value}, dir); err != nil || env[name] != want {
				t.Errorf("%s=%s became %q, %v", name, value, env[name], err)
			}
		}
	}
}

func TestProjectDir(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "app/.git"), "gitdir: elsewhere")
	for path, want := range map[string]string{"app/src/deep": "app", "notes/deep": "notes/deep"} {
		if got := ProjectDir(filepath.Join(dir, path)); got != filepath.Join(dir, want) {
			t.Errorf("%s is in %s", path, got)
		}
	}
}

func TestOnlyANewEntryGetsCompactOutput(t *testing.T) {
	const old, chosen = `{"mcpServers":{"memweir":{"command":"/m"}}}`, `{"mcpServers":{"memweir":{"env":{"MEMWEIR_TOOL_OUTPUT":"json"}}}}`
	r := Request{Agent: "cursor", Binary: "/m"}
	fresh := must(edited("", r))
	for before, want := range map[string]bool{"": true, fresh: true, old: false, chosen: false} {
		if after := must(edited(before, r)); strings.Contains(after, "compact") != want {
			t.Errorf("%s became %s", before, after)
		}
	}
	r.Env = map[string]string{toolOutput: "json"}
	if after := must(edited("", r)); strings.Contains(after, "compact") {
		t.Error(after)
	}
}
