package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/memweir/memweir/internal/api"
)

func TestUpdateMovesAMemory(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--project", "shop", "Deploys are frozen on Fridays")
		contains(t, m.ok("update", "1", "--metadata", `{"project":"blog"}`), "warning: metadata.project", "--project NAME")
		contains(t, m.ok("update", "1", "--project", "blog"), "moved 1 memory from project shop to project blog", "`memweir update 1 --project shop` undoes")
		m.ok("update", "1", "--clear-project")
		contains(t, m.ok("history", "1"), "#1 moved from project shop to project blog", "#1 moved from project blog to no project")
		m.fails(exitUsage, "bad_request", "project: must be 1 to 64", "update", "1", "--project", "My Blog")
	})
}

func TestPreviewApproveApplyAndUndo(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("import", "--strategy", "append", m.file("in.jsonl", []byte(`{"content":"one \u001b[31m\u009b","project":"blog","metadata":{"project":"shop"}}
{"content":"two","project":"blog","metadata":{"project":"shop"}}
{"content":"three","project":"blog","tags":["blog/drafts"],"metadata":{"project":"shop"}}`)))
		path := filepath.Join(t.TempDir(), "moves.json")
		before := m.ok("export")
		m.ok("refile", "--preview", path)
		contains(t, m.ok("refile", "--preview", path), "2 proposed, 1 for a human")
		contains(t, m.ok("refile", "--apply", path), "0 of 3 rows approved.")
		written, _ := os.ReadFile(path)
		lacks(t, string(written), "\x1b", "\u009b")
		approve := func(rows int) {
			t.Helper()
			if err := os.WriteFile(path, []byte(strings.Replace(string(written), `"approved": false`, `"approved": true`, rows)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		approve(1)
		m.fails(exitUsage, "bad_request", "has 1 approved row", "refile", "--preview", path)
		m.fails(exitUsage, "bad_request", "does not read as a preview", "refile", "--preview", m.file("notes.txt", []byte("mine")))
		m.fails(exitFailure, "conflict", "--expect-count is 0", "refile", "--apply", path, "--expect-count", "0")
		contains(t, m.ok("refile", "--apply", path, "--dry-run"), "1 applied. A dry run")
		if m.ok("export") != before {
			t.Error("the store has changed")
		}
		contains(t, m.ok("refile", "--apply", path, "--expect-count", "1"), "applied          #1", "1 of 3 rows approved")
		approve(3)
		stdout, _ := m.exits(exitFailure, "refile", "--apply", path, "--json")
		if counts := decode[applyReport](t, stdout).Counts; fmt.Sprint(counts) != "map[already-applied:1 applied:1 refused:1]" {
			t.Errorf("got %s", stdout)
		}
		approve(2)
		contains(t, m.ok("refile", "--apply", path, "--undo"), "2 applied")
		contains(t, m.ok("refile", "--preview", path, "--force"), "2 proposed")
	})
}

func TestRenameAndUndo(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--project", "shop", "--tag", "shop/cart", "Carts expire after a day")
		m.ok("absorb", "--project", "store", "Prices include tax")
		contains(t, m.ok("refile", "--rename", "shpo", "store"), "Moved 0 memories", "Did you mean shop?")
		contains(t, m.ok("refile", "--rename", "shop", "store", "--dry-run"), "Would move 1 memory from shop to store.")
		contains(t, m.ok("refile", "--rename", "shop", "store"), "Moved 1 memory", "keep a tag under shop", "`memweir refile --rename shop store --undo`")
		contains(t, m.ok("refile", "--rename", "shop", "store", "--undo"), "Moved 1 memory from store to shop.")
		lacks(t, m.ok("list", "--project", "store"), "Carts")
		m.fails(exitUsage, "bad_request", "two projects", "refile", "--rename", "shop")
		m.fails(exitUsage, "bad_request", "another project", "refile", "--rename", "shop", "shop")
		m.fails(exitUsage, "bad_request", "give --preview", "refile")
	})
}

var (
	rowDigest   = strings.Repeat("ab", 32)
	editedMoves = `{"rows": [
  {"id": 1, "approved": false},
  {"id": 2, "preview": "café", "stored": {"project": null, "content_sha256": "` + rowDigest + `", "metadata_sha256": "` + rowDigest + `"},
   "proposal": {"project": "shop"}, "approved": true}
]}`
)

func TestAPreviewAsEditorsSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(editedMoves)
	want := approvals{rows: 2, moves: []api.RefileMove{{ID: 2, To: "shop", ContentSHA256: rowDigest, MetadataSHA256: rowDigest}}}
	for name, text := range map[string]string{
		"UTF-16": utf16, "Windows": "\ufeff" + strings.ReplaceAll(editedMoves, "\n", "\r\n"), "Latin-1": strings.Replace(editedMoves, "é", "\xe9", 1),
		"notes": strings.Replace(editedMoves, `true}`, `"TRUE", "by": "Ana", /* sure */}, // last`, 1),
	} {
		if got, err := parseApprovals([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v", name, got, err)
		}
	}
	for _, tc := range [][3]string{
		{`"approved": true`, `"aproved": true`, "row 2, at line 3, of memory 2: approved: is missing"},
		{`true`, `"maybe"`, `approved: must be one of [true false], not "maybe"`},
		{`true`, `true, "approved": false`, "is given twice"},
		{`true`, `ture`, "not valid JSON: line 4"},
		{`"shop"`, `"My Shop"`, `proposal.project: must be 1 to 64`},
		{`{"project": "shop"}`, `"shop"`, `proposal: must be an object`},
		{rowDigest, "abc", "stored.content_sha256: must be"},
		{`{"id": 1, "approved": false}`, `7`, "row 1, at line 2: it must be an object"},
		{`"rows"`, `"lines"`, `one list "rows"`},
		{`[`, strings.Repeat("[", 200_000), "nested too deeply"},
	} {
		if _, err := parseApprovals([]byte(strings.Replace(editedMoves, tc[0], tc[1], 1))); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%.40s gave %v, want %s", tc[1], err, tc[2])
		}
	}
}

func FuzzApprovalsAreValidMoves(f *testing.F) {
	f.Add([]byte(editedMoves))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parseApprovals(data)
		for _, move := range file.moves {
			if invalid := api.ApplyRefile.Validate(&api.RefileRequest{Moves: []api.RefileMove{move}}); err == nil && invalid != nil {
				t.Errorf("%+v: %v", move, invalid)
			}
		}
	})
}
