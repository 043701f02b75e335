package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

const backupFact = "The nightly dump of the orders database is written to cold storage"

func (m *machine) total(args ...string) int {
	m.t.Helper()
	return decode[struct{ Total int }](m.t, m.ok(append([]string{"list", "--json"}, args...)...)).Total
}

func TestSearchFindsByMeaningOnceAbsorbFillsInTheVectors(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "Lunch is served at noon", backupFact)
	_, stderr := m.exits(exitOK, "search", "where", "do", "backups", "go")
	contains(t, stderr, "No memory matches", "by keyword only")

	m.useRealModel()
	_, stderr = m.exits(exitOK, "search", "backups")
	contains(t, stderr, "Only keywords can find 2 memories")
	_, stderr = m.exits(exitOK, "absorb", "The logo is green")
	contains(t, stderr, "Filled in the vectors of 2 memories")
	found := decode[struct {
		Results []struct {
			Content string
			Cosine  float64
		}
		Unscored int
	}](t, m.ok("search", "--json", "-n", "2", "where do backups go"))
	if len(found.Results) != 2 || found.Results[0].Content != backupFact || found.Results[0].Cosine <= 0 || found.Unscored != 0 {
		t.Errorf("got %+v", found)
	}
}

func TestOnlyCommandsThatNeedVectorsAskForTheModel(t *testing.T) {
	m := newMachine(t)
	hub := m.useMirror()
	m.exits(exitFailure, "search", "no store yet")
	m.exits(exitUsage, "absorb", "--project", "Not Valid", "A fact")
	m.ok("init")
	m.ok("list")
	m.exits(exitFailure, "get", "1")
	m.exits(exitFailure, "history", "1")
	if n := hub.requests.Load(); n != 0 {
		t.Errorf("the mirror got %d requests", n)
	}
	stdout, stderr := m.exits(exitOK, "absorb", "A fact")
	contains(t, stdout, "created")
	contains(t, stderr, "by keyword only", "503")
}

func TestReadsCreateNothing(t *testing.T) {
	m := newMachine(t)
	for _, args := range [][]string{{"search", "x"}, {"list"}, {"get", "1"}, {"history", "1"}} {
		m.fails(exitFailure, "store_unavailable", "there is no store yet", args...)
	}
	absent(t, m.dataDir)
}

func TestTheDataDirIsAPathAndNotAURL(t *testing.T) {
	m := newMachine(t)
	dir := filepath.Join(m.dataDir, "a?b=%41#c")
	m.ok("absorb", "--data-dir", dir, "A fact")
	m.fails(exitFailure, "store_unavailable", "no store yet", "list")
	if files, _ := filepath.Glob(filepath.Join(dir, "default.db")); len(files) != 1 {
		t.Errorf("no store in %s", dir)
	}
}

func TestAFactChanges(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		contains(t, m.ok("absorb", "-p", "billing", "--claim-key", "db", "Billing runs on PostgreSQL 16"), "created     #1  Billing")
		contains(t, m.ok("absorb", "-p", "billing", "--claim-key", "db", "billing runs on postgresql 16."), "skipped", "duplicate of #1")
		contains(t, m.ok("absorb", "-p", "billing", "--claim-key", "db", "--context", "the upgrade", "Billing runs on PostgreSQL 18"),
			"superseded  #2", "supersedes #1")
		contains(t, m.ok("absorb", "-p", "billing", "--supersedes", "2", "--type", "todo", "Move billing to MySQL"), "#2 stays", "type gate")
		contains(t, m.ok("absorb", "-p", "billing", "--supersedes", "2", "--json", "Billing runs on SQLite"),
			`"project":"billing"`, `"action":"superseded"`, `"memory_id":4`, `"supersedes":[2]`)

		lacks(t, m.ok("search", "billing"), "PostgreSQL")
		contains(t, m.ok("list", "--all"), "superseded  billing", "PostgreSQL 16", "todo")
		contains(t, m.ok("get", "1"), "superseded by #2", "#2 supersedes #1")
		history := m.ok("history", "1")
		contains(t, history, "PostgreSQL 16", "PostgreSQL 18", "SQLite", "#2 superseded #1", "the upgrade", "project  ")
		lacks(t, history, "type gate")
		contains(t, m.ok("history", "4", "--all"), "#3 kept #2: the type gate")
		if got := decode[struct{ Versions []api.Memory }](t, m.ok("history", "2", "--json")); len(got.Versions) != 3 || got.Versions[0].SupersededBy != 2 {
			t.Errorf("got %+v", got)
		}
		m.fails(exitFailure, "not_found", "memory 9", "get", "9")
	})
}

func TestAbsorbKeepsWhatItIsGiven(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_PROJECT"] = "web"
		m.ok("absorb", "-t", "a,b", "-t", "c", "--source", "wiki", "--type", "todo", "--metadata", `{"n": 12345678901234567890}`, "--", "-5, then\n  more")
		contains(t, m.ok("get", "1", "--json"), `"content":"-5, then\n  more","status":"open","project":"web","tags":["a","b","c"]`,
			`"metadata":{"n":12345678901234567890,"type":"todo"},"source":"wiki"`, `"links":[]`)
		contains(t, m.ok("get", "1"), "    -5, then\n      more\n")
		if got := fmt.Sprint(m.total("-t", "z,c"), m.total("-t", "z"), m.total("-p", "web"), m.total("-p", "api")); got != "1 0 1 0" {
			t.Errorf("the filters took %s", got)
		}
	})
}

func TestBadFactsStoreNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_PROJECTS"], m.env["MEMWEIR_TAGS"] = `["web"]`, "ops"
		m.stdin = strings.Repeat("A good line\n", 150) + "\ncaf\xe9\n"
		for message, args := range map[string][]string{
			"unknown_project":                      {"-p", "api", "A fact"},
			"not an allowed tag":                   {"-t", "misc", "A fact"},
			"metadata: must be a JSON object":      {"--metadata", "{type: todo}", "A fact"},
			"--type and --metadata both":           {"--metadata", `{"type": "a"}`, "--type", "b", "A fact"},
			"metadata.supersedes":                  {"--supersedes", "0", "A fact"},
			"fact 2: is not valid UTF-8":           {"A fact", "caf\xe9"},
			"line 152 of stdin: is not valid UTF-": {"-"},
			"at most 100 can share":                append([]string{"--claim-key", "k"}, slices.Repeat([]string{"A fact"}, 101)...),
		} {
			m.fails(exitUsage, "bad_request", message, append([]string{"absorb"}, args...)...)
		}
		m.stdin = " \n"
		m.fails(exitUsage, "bad_request", "holds no facts", "absorb", "-")
		if n := m.total(); n != 0 {
			t.Errorf("%d memories were stored", n)
		}
	})
}

func TestStdinAsEditorsSaveIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for _, stdin := range []string{"é\nb", "\ufeffé\r\n\r\nb\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"} {
			m := m.another()
			m.stdin = stdin
			var facts []string
			for _, event := range decode[absorbReport](t, m.ok("absorb", "--json", "first", "-")).Facts {
				facts = append(facts, event.Fact)
			}
			if got := strings.Join(facts, "|"); got != "first|é|b" {
				t.Errorf("%q gave %q", stdin, got)
			}
		}
	})
}

func TestManyLinesAreAbsorbedOnceForAKey(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for i := range 205 {
			m.stdin += fmt.Sprintf("host%d\n", i)
		}
		first := m.ok("absorb", "--idempotency-key", "hosts", "-")
		if again := m.ok("absorb", "--idempotency-key", "hosts", "-"); again != first || m.total() != 205 {
			t.Errorf("the repeat left %d memories, and printed:\n%s", m.total(), again)
		}
		m.fails(exitFailure, "key_conflict", "idempotency key", "absorb", "--idempotency-key", "hosts", "Another fact")
		stdout, stderr := m.exits(exitOK, "list", "-n", "2", "--offset", "1")
		contains(t, stdout, "host203\n", "host202\n")
		contains(t, stderr, "202 more; --offset 3")
	})
}

func TestAnInterruptEndsTheWaitForStdin(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stdout, stderr stream
	p := newMachine(t).process(&stdout, &stderr)
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	p.stdin = silent
	if status := run(ctx, []string{"absorb", "-"}, p); status != exitFailure {
		t.Errorf("exited %d", status)
	}
	contains(t, stderr.String(), "interrupted")
}

func TestAReadOnlyStoreRefusesAbsorb(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useStores("old")
		m.host().ok("init")
		m.ok("absorb", "A fact")
		m.env["MEMWEIR_DATABASES"] = strings.Replace(m.env["MEMWEIR_DATABASES"], ".db", ".db?mode=ro", 1)
		m.fails(exitFailure, "writes_unsupported", "read-only", "absorb", "Another")
		contains(t, m.ok("list"), "A fact")
	})
}

func TestStoredTextCannotDriveTheTerminal(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		const hostile = "evil\x1b[2J\r\u009b\u202e\a"
		absorb := []string{"absorb", "--tag", hostile, "--type", hostile, "--source", hostile, "--context", hostile, "--claim-key", hostile}
		m.ok(append(absorb, hostile)...)
		for _, args := range [][]string{append(absorb, hostile+" 2"), {"list"}, {"search", "evil"}, {"get", "1"}, {"history", "1"}} {
			text := m.ok(args...)
			contains(t, text, `evil\x1b[2J\r\u009b\u202e\a`)
			lacks(t, text+m.ok(append(args, "--json")...), "\x1b", "\r", "\u009b", "\u202e", "\a")
		}
		if got := decode[api.Memory](t, m.ok("get", "1", "--json")).Content; got != hostile {
			t.Errorf("--json changed the text to %q", got)
		}
	})
}
