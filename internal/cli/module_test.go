package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/wasm/wasmtest"
)

func (m *machine) file(name string, content []byte) string {
	m.t.Helper()
	path := filepath.Join(m.t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

var vetoing = wasmtest.Gate(`{"verdict":"veto","reason":"\u001b[2Jno\nway"}`)

func TestModuleTestFailsOnAWrongAnswer(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		cases := m.file("cases.jsonl", []byte(`{"name": "a", "want": {"verdict": "veto"}} {"want": {"verdict": "pass"}}`))
		gate := m.file("gate.wasm", vetoing)
		stdout, _ := m.exits(exitFailure, "module", "test", gate, cases)
		contains(t, stdout, "ok    a  (", "FAIL  case 2", `want pass, got veto: \x1b[2Jno way`, "1 passed, 1 failed")
		stdout, _ = m.exits(exitFailure, "module", "test", gate, cases, "--json")
		if report := decode[testReport](t, stdout); report.Failed != 1 || report.Cases[0].Reason != "\x1b[2Jno\nway" {
			t.Errorf("got %+v", report)
		}
		logging := wasmtest.Echoing(wasmtest.Pass, wasmtest.GateExport)
		config := m.file("config.json", []byte("\uFEFF{\n\"k\": \"\u009b\"}"))
		stdout, _ = m.exits(exitFailure, "module", "test", m.file("log.wasm", logging), cases, "--config", "@"+config)
		contains(t, stdout, `      | {"now"`, `"config":{"k":"\u009b"}`)
		absent(t, m.dataDir)
	})
}

func TestAModulesDirectoryStandsForItsFiles(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		dir := filepath.Dir(m.file("keep/cases.json", []byte(`[{"want": {"verdict": "veto"}}]`)))
		m.fails(exitUsage, "bad_request", "`memweir module build ", "module", "deploy", dir)
		if err := os.WriteFile(filepath.Join(dir, "keep.wasm"), vetoing, 0o600); err != nil {
			t.Fatal(err)
		}
		contains(t, m.ok("module", "test", dir), "1 passed")
		contains(t, m.ok("module", "test", filepath.Join(dir, "keep.wasm")), "1 passed")
		t.Chdir(dir)
		contains(t, m.ok("module", "deploy", "."), "Deployed keep:")
	})
}

func TestModuleCommandsRefuseBadInput(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		gate, text := m.file("gate.wasm", vetoing), m.file("My Notes", []byte(`[{"want": {}}]`))
		m.ok("module", "deploy", gate)
		for message, args := range map[string][]string{
			"--lang must be one of": {"init", "x", "--lang", "zig"},
			"is not empty":          {"init", filepath.Dir(m.file("taken/file", nil))},
			"case 1: want":          {"test", gate, text},
			"--config: is not JSON": {"deploy", gate, "--config", "{k: 1}"},
			"must be a JSON object": {"deploy", gate, "--config", "null"},
			"missing.json":          {"deploy", gate, "--config", "@missing.json"},
			"--name: is needed":     {"replay", text},
			"is not WebAssembly":    {"deploy", text, "--name", "gate"},
			"did not answer":        {"deploy", m.file("gate.wasm", wasmtest.Looping())},
		} {
			m.fails(exitUsage, "bad_request", message, append([]string{"module"}, args...)...)
		}
		m.fails(exitFailure, "not_found", "other", "module", "remove", "other")
		m.fails(exitFailure, "conflict", "no earlier version", "module", "rollback", "gate")
	})
}

func TestAModulesWordsAreShownSafely(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Staging listens on 8080")
		gate := m.file("gate.wasm", vetoing)
		m.ok("module", "deploy", gate, "--shadow")
		contains(t, m.ok("absorb", "--supersedes", "1", "Staging listens on 8443"), "superseded")
		contains(t, m.ok("history", "1"), `module   gate (shadow) veto: \x1b[2Jno way`)
		contains(t, m.ok("module", "logs"), `#2 over #1  gate (shadow) veto: \x1b[2Jno way`)
		contains(t, m.ok("module", "replay", gate), `superseded, would be kept: module gate vetoes: \x1b[2Jno way`)

		m.ok("module", "deploy", gate)
		lacks(t, m.ok("absorb", "--supersedes", "2", "Staging listens on 9443"), "superseded", "\x1b")
		contains(t, m.ok("history", "2"), "#3 kept #2")
		m.fails(exitFailure, "conflict", "vetoes", "update", "2", "Staging is gone")
		m.ok("module", "remove", "gate")
		contains(t, m.ok("module", "list", "--json"), `{"modules":[]}`)
	})
}

func TestProjectRulesAreToldWhereAWriteComesFrom(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		head := m.file("shop/.git/HEAD", []byte("ref: refs/heads/main\n"))
		t.Chdir(filepath.Dir(filepath.Dir(head)))
		if err := os.WriteFile(".git/config", []byte("[remote \"origin\"]\nurl = https://me:hunter2@example.com/shop.git\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		m.ok("module", "deploy", m.file("rule.wasm", wasmtest.Echoing(`{"project":"shop","reason":""}`, wasmtest.ProjectExport)))
		contains(t, m.ok("absorb", "--json", "A fact"), `"project":"shop"`)
		contains(t, m.ok("module", "logs", "rule"), `shop","git_remote":"https://example.com/shop.git"`)

		// Of the import's input, only the hints hold a ~.
		t.Chdir(filepath.Dir(m.file("~/file", nil)))
		trapping := wasmtest.Answering(`{"project":null,"reason":""}`, wasmtest.ProjectExport).First(wasmtest.OnChar('~', wasmtest.Trap))
		m.ok("module", "deploy", m.file("rule.wasm", trapping.Bytes()))
		m.stdin = `{"content": "Another fact"}`
		_, stderr := m.exits(exitFailure, "import", "-", "--strategy", "append")
		contains(t, stderr, "a project rule failed")
	})
}

func TestModuleCommandsWorkThroughAServer(t *testing.T) {
	host, m := newMachine(t), newMachine(t)
	host.env["MEMWEIR_RATE_LIMIT_PER_MINUTE"] = "7"
	server := host.serve("--json")
	url := decode[welcome](t, server.stdout.String()).URL
	remote := func(args ...string) []string {
		return append([]string{"module"}, append(args, "--server", url, "--token-file", filepath.Join(host.dataDir, "admin.token"))...)
	}
	gate := m.file("gate.wasm", vetoing)
	contains(t, m.ok(remote("replay", gate, "--json")...), `"replayed":0`)
	contains(t, m.ok(remote("deploy", gate)...), "Deployed")
	contains(t, host.ok("module", "list"), "gate")
	contains(t, m.ok(remote("remove", "gate")...), "module rollback gate --server")
	contains(t, m.ok(remote("rollback", "gate")...), "Rolled back")
	contains(t, m.ok(remote("logs", "--json")...), `"calls":[]`)
	m.fails(exitFailure, "not_found", "other", remote("remove", "other")...)
	m.fails(exitUsage, "bad_request", "used together", "module", "list", "--server", url)
	m.fails(exitUsage, "bad_request", "--token-file", "module", "list", "--server", url, "--token-file", "missing")
	absent(t, m.dataDir)

	limited := false // A command would wait it out.
	for i := 0; i < 20 && !limited; i++ {
		limited = strings.Contains(server.call(host.firstToken(), "default/search", `{"query": "x"}`), `"admission"`)
	}
	if !limited {
		t.Error("the rate limit did not reach the server")
	}
}
