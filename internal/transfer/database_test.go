package transfer

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// newDatabase stays open until the test ends.
func newDatabase(t *testing.T, script string) (path string, db *sql.DB) {
	path = filepath.Join(t.TempDir(), "my #1 memories.db")
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(script)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return path, db
}

func folderOf(t *testing.T, path string) map[string]string {
	files := map[string]string{}
	entries, err := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if files[entry.Name()] = ""; err == nil && !strings.HasSuffix(entry.Name(), "-shm") { // that is where readers sign in
			var data []byte
			data, err = os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
			files[entry.Name()] = string(data)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func databaseBytes(t *testing.T, script string) string {
	path, _ := newDatabase(t, script)
	return folderOf(t, path)[filepath.Base(path)]
}

func TestTangledMemoraDatabase(t *testing.T) {
	expect(t, gzipped(databaseBytes(t, fixture(t, "memora-tangled.sql"))), "memora-database", []string{
		`1 "Forked" [] {"memora_id":1} superseded:3`,
		`2 "Left branch" [] {"memora_id":2}`,
		`3 "Right branch" [] {"memora_id":3}`,
		`4 "Joined" [] {"memora_id":4} superseded:3 deleted:0`,
		`5 "Cycle low" [] {"memora_id":5} superseded:6`,
		`6 "Cycle high" [] {"memora_id":6}`,
		`7 "Only claimed" [] {"memora_created_at":"last spring","memora_id":7}`,
		`9 "Retired" [] {"memora_id":9,"memora_metadata":"not json","memora_tags":"[broken"} deleted:0`,
		"3 related_to 7", "9 extends 3", "2 related_to 7", "2 related_to 1", "5 related_to 6",
	}, "never finished, which are left out: 1", "similarity links, which are left out: 1", "no other memory, which are left out: 2", "related_to links: 3")
}

func TestOldestMemoraDatabase(t *testing.T) {
	expect(t, databaseBytes(t, `CREATE TABLE memories (id INTEGER PRIMARY KEY, content); INSERT INTO memories VALUES (3, 'Old'), (4, x'ff')`),
		"memora-database", []string{`3 "Old" [] {"memora_id":3}`, `line 2: "content": is not valid UTF-8`})
}

func TestOtherDatabasesAreRefused(t *testing.T) {
	for _, script := range []string{`CREATE TABLE memories (text)`, `CREATE VIEW memories AS SELECT 1 AS id, 'x' AS content`} {
		if _, _, err := read(databaseBytes(t, script)); err == nil || !strings.Contains(err.Error(), "not memora's") {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestADatabaseInWALModeIsReadWholeAndLeftUntouched(t *testing.T) {
	path, db := newDatabase(t, "PRAGMA journal_mode = WAL;"+fixture(t, "memora.sql"))
	for _, state := range []string{"in use", "closed"} {
		before := folderOf(t, path)
		if logged := before[filepath.Base(path)+"-wal"] != ""; logged != (state == "in use") {
			t.Fatalf("%s, it has a log: %v", state, logged)
		}
		file, err := OpenSQLite(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		var entries []Entry
		for entry := range file.Entries() {
			entries = append(entries, entry)
		}
		got := outline(entries)
		if len(got) != 7 || !strings.HasSuffix(got[0], "superseded:2") || got[5] != "4 references 2" || got[6] != "5 related_to 6" || file.Header().NextID != 7 {
			t.Errorf("%s: got %q", state, got)
		}
		if file.Close(); !cmp.Equal(before, folderOf(t, path)) {
			t.Errorf("%s, its folder changed", state)
		}
		db.Close()
	}
}
