package cli

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const (
	oldText = "Written in format one"
	newText = "Written in format two"
	// rewriteText is a made-up migration's one statement.
	rewriteText = `UPDATE memweir_records SET body = replace(body, 'format one', 'format two') WHERE kind = 'memory' AND instr(body, 'format one') > 0`
)

// outdatedMachine has a built-in store with one memory, and is then upgraded to a binary of the next format.
func outdatedMachine(t *testing.T) (m *machine, path string) {
	m = newMachine(t)
	m.env["MEMWEIR_PROJECT"] = "shop"
	m.ok("absorb", oldText)
	t.Cleanup(store.PretendMigration(rewriteText))
	return m, filepath.Join(m.dataDir, "default.db")
}

func runSQL(t *testing.T, path, sql string) [][]string {
	t.Helper()
	st, conn := storetest.Open(t, path)
	defer st.Close()
	rows, err := conn.Exec(t.Context(), sql)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func wantStoredText(t *testing.T, path, text string) {
	t.Helper()
	contains(t, runSQL(t, path, `SELECT group_concat(body) FROM memweir_records WHERE kind = 'memory'`)[0][0], text)
}

// wantMigrated returns the path of the safety copy.
func wantMigrated(t *testing.T, path string) string {
	t.Helper()
	wantStoredText(t, path, newText)
	copies, _ := filepath.Glob(path + ".format-*")
	if len(copies) != 1 {
		t.Fatalf("want one safety copy, got %q", copies)
	}
	wantStoredText(t, copies[0], oldText)
	if info, err := os.Stat(copies[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the copy is not private: %v, %v", info, err)
	}
	return copies[0]
}

func TestTheBuiltInStoreMigratesByItself(t *testing.T) {
	for _, args := range [][]string{
		{"list"}, {"get", "1"}, {"search", "format"}, {"context", "format"}, {"history", "1"}, {"review"}, {"export"},
		{"backup", t.TempDir()}, {"module", "list"}, {"sweep"}, {"absorb", "A fact"}, {"absorb", "--dry-run", "A fact"},
		{"update", "1", "-t", "kept"}, {"delete", "1"}, {"init"}, {"mcp"}, {"hook", "session-start"},
	} {
		t.Run(args[0], func(t *testing.T) {
			m, path := outdatedMachine(t)
			stdout, stderr := m.exits(exitOK, args...)
			contains(t, stderr, wantMigrated(t, path))
			if lacks(t, stdout, oldText); args[0] == "hook" {
				contains(t, stdout, newText)
			}
		})
	}
}

func TestInitSaysOnceThatItHasMigrated(t *testing.T) {
	m, _ := outdatedMachine(t)
	contains(t, m.ok("init", "--json"), `"migrated":true`)
	lacks(t, m.ok("init", "--json"), "migrated")
}

func TestServeMigratesTheBuiltInStore(t *testing.T) {
	m, path := outdatedMachine(t)
	m.serve()
	wantMigrated(t, path)
}

func TestCommandsThatStartTogetherMigrateOnce(t *testing.T) {
	m, path := outdatedMachine(t)
	var racers sync.WaitGroup
	var stdout, stderr stream
	for _, command := range []string{"list", "init", "mcp", "list", "export", "list"} {
		racers.Go(func() {
			if run(t.Context(), []string{command}, m.process(&stdout, &stderr)) != exitOK {
				t.Errorf("%s failed: %s", command, &stderr)
			}
		})
	}
	racers.Wait()
	if copied := strings.Count(stderr.String(), wantMigrated(t, path)); copied != 1 {
		t.Errorf("the store was copied %d times:\n%s", copied, &stderr)
	}
}

func TestAnInterruptedMigrationKeepsItsFirstCopy(t *testing.T) {
	m, path := outdatedMachine(t)
	undo := store.PretendMigration(`this fails, after the text has changed`)
	m.exits(exitFailure, "list")
	undo()
	t.Cleanup(store.PretendMigration(`SELECT 1`))
	contains(t, m.ok("list"), newText)
	wantMigrated(t, path)
}

func TestWithoutASafetyCopyNothingIsMigrated(t *testing.T) {
	m, path := outdatedMachine(t)
	copyPath := path + ".format-" + runSQL(t, path, `SELECT format FROM memweir_head`)[0][0] + ".bak"
	if err := os.Mkdir(copyPath, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"list"}, {"absorb", "A fact"}, {"init"}} {
		_, stderr := m.exits(exitFailure, args...)
		contains(t, stderr, copyPath)
		wantStoredText(t, path, oldText)
	}
	if err := os.Rename(copyPath, filepath.Join(m.dataDir, "aside")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(copyPath+".partial", []byte("what a killed run has left"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.ok("list")
	wantMigrated(t, path)
}

func TestAConfiguredStoreIsMigratedOnlyByInit(t *testing.T) {
	m := newMachine(t)
	path := m.useStores("default")["default"]
	m.ok("init")
	m.ok("absorb", oldText)
	t.Cleanup(store.PretendMigration(rewriteText))
	for _, args := range [][]string{{"list"}, {"absorb", "A fact"}} {
		_, stderr := m.exits(exitFailure, args...)
		contains(t, stderr, "`memweir init")
	}
	m.ok("mcp")
	wantStoredText(t, path, oldText)
	m.ok("init")
	contains(t, m.ok("list"), newText)
}

func TestAStoreOfFormatOneThatCannotBeCopiedIsUsedAsItIs(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", oldText)
	path := filepath.Join(m.dataDir, "default.db")
	runSQL(t, path, `UPDATE memweir_head SET format = 1, ready = 1`)
	if err := os.Mkdir(path+".format-1.bak", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"list"}, {"export"}, {"absorb", "A fact"}, {"mcp"}} {
		_, stderr := m.exits(exitOK, args...)
		contains(t, stderr, "using the store in its older format", ".format-1.bak")
	}
	m.exits(exitFailure, "init")
	contains(t, m.ok("doctor"), "WARN  format default: it has format 1", "`memweir init --store default`")
}
