package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

func importFile(t *testing.T, lines ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportReportsWhatItDid(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		file := importFile(t, `{"content":"Port 80"}`, `{"content":"x","colour\u001b":1}`, `{"content":"Port 443","project":"web"}`)
		m.fails(exitUsage, "bad_request", `line 2: "colour\x1b": unknown field`, "import", file, "--strategy", "merge")
		contains(t, m.ok("import", file, "--strategy", "merge", "--skip-invalid", "--dry-run"), "would import 2 memories")
		lacks(t, m.ok("export"), "Port")

		stdout, stderr := m.exits(exitOK, "import", file, "--strategy", "merge", "--skip-invalid", "-p", "ops")
		contains(t, stdout, "Imported 2 memories", "refused    1", "line 2: ", "unscored   2")
		if m.remote == nil { // A server reports no progress.
			contains(t, stderr, "2 of 2")
		}
		contains(t, m.ok("export"), `"Port 80","project":"ops"`, `"Port 443","project":"web"`)

		again := decode[api.ImportReport](t, m.ok("import", file, "--strategy", "merge", "--skip-invalid", "-p", "ops", "--json"))
		if again.Written != 0 || again.Skipped != 2 || again.Refused != 1 {
			t.Errorf("a second merge reported %+v", again)
		}
	})
}

func TestImportFromStdinHappensOnceUnderAKey(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.stdin = `{"content":"Port 80"}`
		args := []string{"import", "-", "--strategy", "append", "--idempotency-key", "k"}
		if first, second := m.ok(args...), m.ok(args...); first != second || strings.Count(m.ok("export"), "Port 80") != 1 {
			t.Errorf("the repeat was not a replay:\n%s%s%s", first, second, m.ok("export"))
		}
	})
}

func TestImportUndoBringsBackWhatWasReplaced(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "The old fact")
		m.fails(exitFailure, "conflict", "no replace to undo", "import", "--undo")
		contains(t, m.ok("import", importFile(t, `{"content":"The new fact"}`), "--strategy", "replace"), "replaced   1")
		m.ok("absorb", "A later write")
		m.fails(exitFailure, "conflict", "--force", "import", "--undo")
		contains(t, m.ok("import", "--undo", "--force"), "displaced 2 memories")
		contains(t, m.ok("list"), "The old fact")
		lacks(t, m.ok("list"), "The new fact")
	})
}

func TestImportRefusesBadUsageBeforeCreatingAStore(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		file := importFile(t, `{"content":"x"}`)
		for message, args := range map[string][]string{
			"--strategy must be": {file},
			"name the file":      {"--strategy", "merge"},
			"--undo takes no":    {"--undo", "--dry-run"},
			"only with --undo":   {file, "--strategy", "replace", "--force"},
			"missing.jsonl":      {"missing.jsonl", "--strategy", "merge"},
			"it is empty":        {"-", "--strategy", "replace"},
		} {
			m.fails(exitUsage, "bad_request", message, append([]string{"import"}, args...)...)
		}
		absent(t, m.dataDir)
	})
}

func TestImportCanBeInterruptedWhileItWaitsForInput(t *testing.T) {
	var stdout, stderr stream
	p := newMachine(t).process(&stdout, &stderr)
	silent, feed := io.Pipe()
	defer feed.Close()
	p.stdin = silent
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if status := run(ctx, []string{"import", "-", "--strategy", "merge"}, p); status != exitFailure {
		t.Errorf("exited %d", status)
	}
	contains(t, stderr.String(), "interrupted")
}
