package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestExportMovesAStore(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		origin := m.useRealModel()
		origin.ok("absorb", "--claim-key", "db", "Billing runs on PostgreSQL 16")
		origin.ok("absorb", "--claim-key", "db", "Billing runs on PostgreSQL 18")
		want := origin.ok("export", "--vectors")
		contains(t, want, `"superseded_by":2`, `"base64":`, `"kind":"link"`, `"kind":"decision"`)
		for _, name := range []string{"all.jsonl", "all.jsonl.gz"} {
			path, copied := filepath.Join(t.TempDir(), name), m.another()
			contains(t, origin.ok("export", path, "--vectors"), "Exported 2 memories, 2 vectors, 1 link")
			if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%s: %v, %v", name, info, err)
			}
			if data, _ := os.ReadFile(path); (string(data) == want) == strings.HasSuffix(name, ".gz") {
				t.Errorf("%s holds %q", name, data)
			}
			copied.ok("import", path, "--strategy", "replace")
			if got := copied.ok("export", "--vectors"); got != want {
				t.Errorf("the copy exports\n%s\nwant\n%s", got, want)
			}
		}
	})
}

func TestExportRefusesWhatItMustNotOverwrite(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		database := m.useStores("main")["main"]
		m.host().ok("init")
		m.ok("absorb", "A fact")
		m.fails(exitUsage, "bad_request", "SQLite database", "export", database)
		m.fails(exitUsage, "bad_request", "is a directory", "export", t.TempDir())
		m.fails(exitUsage, "bad_request", "cannot write", "export", filepath.Join(t.TempDir(), "no", "file"))
		m.fails(exitUsage, "bad_request", "JSON Lines, not .md", "export", m.file("MEMORY.md", []byte("# Notes")))
		m.fails(exitUsage, "bad_request", "JSON Lines, not .csv", "export", filepath.Join(t.TempDir(), "all.CSV"))
		contains(t, m.ok("list"), "A fact")
	})
}

func TestExportThatFailsLeavesTheOldFile(t *testing.T) {
	path, failure := importFile(t, "old"), errors.New("disk full")
	err := writeFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, failure)
	})
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, failure) || string(data) != "old" || len(files) != 1 {
		t.Errorf("got %v, and left %q among %v", err, data, files)
	}
}
