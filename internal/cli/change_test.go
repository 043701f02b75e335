package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/terminal"
)

func TestUpdate(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "-t", "a", "--metadata", `{"x": 1, "y": 2}`, "The logo is green")
		contains(t, m.ok("update", "#1", "-t", "b,c", "--metadata", `{"x": null, "z": 3}`), "updated     #1", `tags b, c; metadata {"y":2,"z":3}`)
		contains(t, m.ok("update", "1", "The logo is green"), "unchanged")
		m.stdin = "The logo is blue\nand round\n"
		contains(t, m.ok("update", "1", "-", "--json"), `"id":2,"content":"The logo is blue\nand round","project":null,"tags":["b","c"]`, `"superseded_by":null`, `"changed":true`)
		contains(t, m.ok("update", "2", "--clear-tags", "--replace-metadata", "--metadata", `{"k": 1}`), `no tags; metadata {"k":1}`)
		contains(t, m.ok("update", "2", "--force", "The logo is red"), "updated     #3", "supersedes #2")
		contains(t, m.ok("history", "3"), `#1 relabelled; before: tags a; metadata {"x":1,"y":2}`, "#2 superseded #1")

		m.fails(exitFailure, "conflict", "latest version is 3", "update", "1", "x")
		for message, args := range map[string][]string{
			"give a new text":        {},
			"content":                {""},
			"needs --metadata":       {"--replace-metadata"},
			"can't be used together": {"-t", "a", "--clear-tags"},
			"must be a JSON object":  {"--metadata", "[]"},
		} {
			m.fails(exitUsage, "bad_request", message, append([]string{"update", "3"}, args...)...)
		}
	})
}

func TestDeleteAndRestore(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "The logo is green")
		m.ok("update", "1", "The logo is blue")
		m.fails(exitFailure, "not_found", "memory 9", "delete", "2", "9")
		contains(t, m.ok("delete", "#2", "--reason", "a typo"), "deleted     #2", "memweir restore 2")
		contains(t, m.ok("delete", "2", "1"), "already deleted", "deleted     #1")
		if n := m.total(); n != 0 {
			t.Errorf("%d memories are live", n)
		}
		contains(t, m.ok("restore", "2"), "restored    #2", "live again")
		contains(t, m.ok("restore", "1"), "still superseded by #2", "live        #2")
		if live := decode[struct{ Live []api.Memory }](t, m.ok("restore", "1", "--json")).Live; len(live) != 2 {
			t.Errorf("live: %+v", live)
		}
		contains(t, m.ok("restore", "1"), "already live")
		contains(t, m.ok("history", "1"), " UTC  "+m.author()+"  #2 deleted: a typo", "#2 restored: no longer deleted", "#1 restored: no longer superseded")
	})
}

func TestPurge(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "The door code is 4711")
		m.ok("absorb", "-p", "web", "The door code is 4711")
		m.ok("update", "1", "The door has a code")
		contains(t, m.ok("purge", "#1"), "Purged #1", "still in #2", "not touched: #3", "exports", "backups")
		contains(t, m.ok("purge", "2", "--yes", "--json"), `"copies":[],"other_versions":[]`)
		lacks(t, m.ok("export")+m.ok("history", "3")+m.ok("get", "1"), "code is 4711")
		m.fails(exitFailure, "conflict", "was purged", "restore", "1")
		m.fails(exitFailure, "not_found", "memory 9", "purge", "9")
	})
}

func TestOnlyAYesConfirmsAPurge(t *testing.T) {
	for answer, want := range map[string]bool{"y\n": true, "YES\r\n": true, "\n": false, "no\n": false, "": false} {
		var stdout, stderr stream
		m := newMachine(t)
		m.stdin = answer
		in := &invocation{process: m.process(&stdout, &stderr)}
		if err := in.confirmPurge(t.Context(), api.Memory{ID: 7, Content: "A fact"}); (err == nil) != want {
			t.Errorf("%q gave %v", answer, err)
		}
		contains(t, stderr.String(), "#7  A fact", "[y/N]")
	}
}

func TestAsOf(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "The logo is green")
		then := decode[api.Memory](t, m.ok("get", "1", "--json")).CreatedAt
		m.ok("update", "1", "The logo is blue")
		for _, args := range [][]string{{"list"}, {"search", "logo"}, {"get", "2"}} {
			stdout, stderr := m.exits(exitOK, append(args, "--as-of", then.Format(time.RFC3339Nano))...)
			contains(t, stdout, "green")
			lacks(t, stdout, "blue")
			contains(t, stderr, "As of "+terminal.Time(then))
		}
		if got := [2]int{m.total("--as-of", "7d"), m.total("--as-of", terminal.Time(then))}; got != [2]int{0, 1} {
			t.Errorf("totals: %v", got)
		}
		m.fails(exitFailure, "not_found", "live at 2001-02-03T23:59:59Z", "get", "1", "--as-of", "2001-02-03")
		for _, bad := range []string{"yesterday", "2026-02-30", "7", "", "0001-01-01T00:00:00Z"} {
			m.fails(exitUsage, "bad_request", "is not a time", "list", "--as-of", bad)
		}
	})
}

func TestMoments(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-01":                "2026-03-01T23:59:59.999999Z",
		"2026-03-01 14:30":          "2026-03-01T14:30:59.999999Z",
		"2026-03-01 14:30:05 UTC":   "2026-03-01T14:30:05.999999Z",
		"2026-03-01T14:30:05.25":    "2026-03-01T14:30:05.25Z",
		"2026-03-01T14:30:05+01:00": "2026-03-01T13:30:05Z",
	} {
		var m moment
		if err := m.UnmarshalText([]byte(text)); err != nil || m.at.UTC().Format(time.RFC3339Nano) != want {
			t.Errorf("%q gave %v, %v; want %s", text, m.at, err, want)
		}
	}
}

func TestADryRunStoresNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		contains(t, m.ok("absorb", "--dry-run", "A fact"), "created", "nothing was stored")
		absent(t, m.dataDir)
		contains(t, m.ok("absorb", "--json", "The logo is green"), `"profile":[{"phase":`, `"database_requests":`)
		contains(t, m.ok("absorb", "--dry-run", "--json", "--supersedes", "1", "The logo is blue"), `"action":"superseded"`, `"dry_run":true`)
		lacks(t, m.ok("list", "--all"), "blue", "superseded")
		m.stdin = strings.Repeat("x\n", 101)
		m.fails(exitUsage, "bad_request", "at most 100", "absorb", "--dry-run", "-")
	})
}
