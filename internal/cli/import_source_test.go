package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const importFixtures = "../transfer/testdata/"

// memoraDatabase runs a dump, and then the further statements, on a new database.
func memoraDatabase(t *testing.T, backEnd, dump string, further ...string) string {
	script, err := os.ReadFile(importFixtures + dump)
	if err != nil {
		t.Fatal(err)
	}
	location := storetest.Database(t, backEnd)
	_, conn := storetest.Open(t, location)
	err = conn.Create(t.Context())
	for _, sql := range append(strings.Split(strings.TrimSpace(string(script)), ";\n"), further...) {
		if err == nil {
			_, err = conn.Run(t.Context(), store.Statement{SQL: sql, Write: true})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestASecondMergeOfAnyFormatAddsNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for file, want := range map[string]int{
			importFixtures + "memora.json": 5, importFixtures + "mem0.json": 2, importFixtures + "server-memory.jsonl": 4,
			importFixtures + "agentmemory.json": 3, importFixtures + "notes.md": 5, importFixtures + "notes.csv": 3,
			memoraDatabase(t, "sqlite", "memora.sql"): 5, memoraDatabase(t, "sqlite", "memora-tangled.sql"): 8,
		} {
			m := m.another()
			first, before := decode[api.ImportReport](t, m.ok("import", file, "--strategy", "merge", "--json")), m.ok("export")
			if m.ok("import", file, "--strategy", "merge"); first.Written != want || m.ok("export") != before {
				t.Errorf("%s: the first merge wrote %d, and the second left\n%s", file, first.Written, m.ok("export"))
			}
		}
	})
}

func TestImportReadsMemoraInPlaceFromD1(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		const many = `WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 549)
		INSERT INTO memories (id, content, created_at) SELECT i, 'Berth ' || i, '2024-01-01 10:00:00' FROM n`
		var exports []string
		for _, backEnd := range []string{"sqlite", "d1", "gateway"} {
			m, location := m.another(), memoraDatabase(t, backEnd, "memora.sql", many)
			m.env["MEMWEIR_D1_TOKEN_IMPORT"] = storetest.Token
			if backEnd != "sqlite" {
				storetest.ProxyOf(t, location).Fail(4, storetest.LoseReply)
			}
			contains(t, m.ok("import", location, "--strategy", "replace"), "Imported 455 memories, 3 links")
			if exports = append(exports, m.ok("export")); exports[0] != exports[len(exports)-1] {
				t.Errorf("%s gave other memories than the file", backEnd)
			}
			if backEnd != "sqlite" && storetest.ProxyOf(t, location).Counts().RowsWritten != 0 {
				t.Errorf("%s was written to", backEnd)
			}
		}
		contains(t, exports[0], `"id":549,"content":"Berth 549"`, `"superseded_by":2`, `"next_id":550`)
	})
}

func TestImportRefusesSourcesThatItCannotRead(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "A fact")
		m.fails(exitUsage, "bad_request", "`memweir export`", "import", filepath.Join(m.host().dataDir, "default.db"), "--strategy", "merge")
		m.fails(exitUsage, "bad_request", "only a d1://", "import", "libsql://127.0.0.1", "--strategy", "merge")
	})
}

func TestDateOrderSettlesAnAmbiguousDate(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		file := importFile(t, "Note;Date", "Port 80;01/02/2024")
		m.fails(exitUsage, "bad_request", `line 2: created_at: "01/02/2024" could be`, "import", file, "--strategy", "merge")
		m.ok("import", file, "--strategy", "merge", "--date-order", "dmy")
		contains(t, m.ok("export"), `"created_at":"2024-02-01T00:00:00Z"`)
	})
}

func TestAnImportedTypedTagFollowsTheProjectAndCannotBeForged(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_TAGS"] = "travel"
		m.ok("import", importFixtures+"memora.json", "--strategy", "merge", "--project", "web")
		contains(t, m.ok("export"), `"tags":["web/issues"]`, `"tags":["web/todos"]`)
		m = m.another()
		m.fails(exitUsage, "bad_request", "is a typed tag", "import", importFile(t, `{"content":"x","tags":["web/issues"]}`), "--strategy", "merge")
	})
}
