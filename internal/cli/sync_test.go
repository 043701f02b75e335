package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/filesync"
)

func writeNotes(t *testing.T, dir string, texts map[string]string) {
	t.Helper()
	for name, text := range texts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSyncMakesTheStoreMatchAFolder(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		dir := filepath.Join(t.TempDir(), "Shop")
		writeNotes(t, dir, map[string]string{
			".git/HEAD": "ref: refs/heads/main\n", "guide.md": "Staging listens on 8080.\n\nSee [[deploys]].\n", "ops/deploys.md": "Deploys are frozen on Fridays.\n",
		})
		contains(t, m.ok("sync", "--dry-run", dir), "2 added", "A dry run")
		absent(t, filepath.Join(m.dataDir, "default.db"))

		stdout, stderr := m.exits(exitOK, "sync", "-t", "notes", dir)
		contains(t, stdout, "added       "+filepath.Join(dir, "ops", "deploys.md")+"  (1 passage; project shop)", "2 added, 0 updated, 0 retired, 0 unchanged.")
		contains(t, stderr, "Syncing: 2 of 2")
		contains(t, m.ok("search", "--json", "-p", "shop", "-t", "notes", "frozen"), `"document":"ops/deploys.md"`)

		writeNotes(t, dir, map[string]string{"guide.md": "Staging listens on 8443.\n\nSee [[deploys]].\n", "\x1b[2Jphoto.md": "\x00\x01\x02\x03\x04"})
		stdout, stderr = m.exits(exitFailure, "sync", "--json", "-t", "notes", dir)
		if report := decode[filesync.Report](t, stdout); report.Updated != 1 || report.Unchanged != 1 || report.Failed != 1 {
			t.Errorf("got %s", stdout)
		}
		contains(t, stderr, `\x1b[2Jphoto.md: it is not text`, "1 path could not be synced")
		found := m.ok("search", "staging")
		contains(t, found, "8443")
		lacks(t, found, "8080")

		m.fails(exitUsage, "bad_request", "can't be used together", "sync", "--watch", "--dry-run", dir)
		m.fails(exitUsage, "bad_request", "project", "sync", "-p", "No Name", dir)
	})
}

func TestSyncRetiresGoneFilesAndImportedCopies(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		dir, export := t.TempDir(), filepath.Join(t.TempDir(), "all.jsonl")
		writeNotes(t, dir, map[string]string{"Staging.md": "It restarts nightly.", "tea.md": "Tea is at four.", "lift.md": "The lift works."})
		m.ok("sync", dir)
		contains(t, m.ok("search", "restarts"), "Staging: It restarts nightly.")
		contains(t, m.ok("absorb", "Tea is at four"), "skipped")
		if err := os.Remove(filepath.Join(dir, "lift.md")); err != nil {
			t.Fatal(err)
		}
		contains(t, m.ok("sync", dir), "1 retired, 2 unchanged")
		m.ok("export", export)
		m.ok("import", export, "--strategy", "append")
		m.ok("sync", dir)
		if listed := m.ok("list"); strings.Count(listed, "Tea is at four") != 1 || strings.Contains(listed, "lift") {
			t.Errorf("got %s", listed)
		}
	})
}

func TestASyncWithNothingToDoLoadsNoModel(t *testing.T) {
	m, dir := newMachine(t), t.TempDir()
	writeNotes(t, dir, map[string]string{"a.md": "Tea is at four."})
	m.ok("sync", dir)
	t.Setenv("HF_HUB_OFFLINE", "1")
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_MODEL_DIR"] = "", t.TempDir() // no model is there
	if _, stderr := m.exits(exitOK, "sync", dir); stderr != "" {
		t.Errorf("stderr has %q", stderr)
	}
	writeNotes(t, dir, map[string]string{"a.md": "Tea is at five."})
	_, stderr := m.exits(exitOK, "sync", dir)
	contains(t, stderr, "by keyword only")
}

func TestASyncFillsInMissingVectors(t *testing.T) {
	m, dir := newMachine(t), t.TempDir()
	writeNotes(t, dir, map[string]string{"a.md": "Tea is at four."})
	m.ok("sync", dir)
	writeNotes(t, dir, map[string]string{"b.md": "The lift works."})
	_, stderr := m.useRealModel().exits(exitOK, "sync", dir)
	contains(t, stderr, "Filled in the vectors of 1 memory")
}

func TestSyncWatchesUntilItIsInterrupted(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		dir := t.TempDir()
		w := &worker{t: t}
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		status, process := make(chan int), m.process(&w.stdout, &w.stderr)
		go func() { status <- run(ctx, []string{"sync", "--watch", "--json", dir}, process) }()
		w.await("the first pass", func() bool { return strings.Contains(w.stderr.String(), "Watching for changes") })
		writeNotes(t, dir, map[string]string{"a.md": "Tea is at four."})
		w.await("the new file", func() bool { return strings.Contains(w.stdout.String(), `"added":1`) })
		if interrupt(); <-status != exitOK {
			t.Errorf("it failed: %s", &w.stderr)
		}
	})
}
