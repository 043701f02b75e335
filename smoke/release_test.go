package smoke

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

var firstBinary = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(buildDir, "first-release")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	return rig.BuildCommit(dir, rig.FirstRelease)
})

// An installation is a machine whose memweir is the first release's until it is upgraded.
type installation struct {
	*rig.Machine
	t        *testing.T
	location string
	builtIn  bool
	today    string // the binary
	scout    string // an agent's token
	server   *rig.Server
	agent    mcpAgent
}

// eachInstallation uses the built-in SQLite store, and in a long run each remote back end too.
func eachInstallation(t *testing.T, test func(t *testing.T, in *installation)) {
	old, err := firstBinary()
	check(t, err)
	backEnds := []string{"sqlite"}
	if storetest.Long {
		backEnds = storetest.BackEnds
	}
	for _, backEnd := range backEnds {
		t.Run(backEnd, func(t *testing.T) {
			in := &installation{Machine: newMachine(t), t: t, builtIn: backEnd == "sqlite"}
			in.today, in.Binary = in.Binary, old
			in.location = filepath.Join(in.Home, ".local", "share", "memweir", "default.db")
			if !in.builtIn {
				in.location = storetest.Database(t, backEnd)
				in.Setenv("MEMWEIR_DATABASES", `{"default": "`+in.location+`"}`)
				in.Setenv("MEMWEIR_D1_TOKEN", storetest.Token)
				in.Setenv("MEMWEIR_LIBSQL_TOKEN", storetest.Token)
			}
			in.Setenv("MEMWEIR_ALLOW_TTL", "1")
			in.Setenv("MEMWEIR_TOOL_PROFILE", "full")
			in.run("init", "--first-token")
			in.scout = strings.TrimSpace(in.run("token", "create", "--agent", "scout"))
			in.start()
			test(t, in)
		})
	}
}

func (in *installation) run(args ...string) string {
	in.t.Helper()
	return run(in.t, in.Machine, args...)
}

func (in *installation) start() {
	in.server, in.agent = serve(in.t, in.Machine), startMCPAgent(in.t, in.Machine, "--agent", "herald")
}

// upgrade does what docs/operations.md asks of a user.
func (in *installation) upgrade() {
	check(in.t, in.agent.Close())
	check(in.t, in.server.Stop())
	if in.Binary = in.today; !in.builtIn {
		in.run("init")
	}
	in.start()
}

// wantSameAfterUpgrade holds today's answers to those of the first release, which may only have gained fields.
// The writes have been made, so each is a replay. Of the ranked reads only the fields must agree.
func (in *installation) wantSameAfterUpgrade(writes, reads, ranked []exchange) {
	t := in.t
	stored := exportRecords(t, in.run("export", "--vectors"))
	exact := slices.Concat(reads, writes)
	answers, rankings := in.sendAll(exact), in.sendAll(ranked)

	in.upgrade()
	for i, got := range in.sendAll(exact) {
		delete(answers[i], "profile") // It times the call, and is no part of what a key replays.
		if !includes(got, answers[i]) {
			t.Errorf("%s answers\n%.3000v\nand the first release\n%.3000v", exact[i].name, got, answers[i])
		}
	}
	for i, got := range in.sendAll(ranked) {
		fields := fieldsOf("", got)
		for _, field := range fieldsOf("", rankings[i]) {
			if !slices.Contains(fields, field) {
				t.Errorf("%s has lost %s", ranked[i].name, field)
			}
		}
	}
	wantExport(t, in.Machine, stored) // so no replay has stored anything
	in.run("doctor")
}

// fieldsOf lists the path and type of each value in a decoded answer.
func fieldsOf(path string, value any) (fields []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			fields = append(fields, fieldsOf(path+"[]", item)...)
		}
	case map[string]any:
		for name, field := range value {
			fields = append(fields, fieldsOf(path+"."+name, field)...)
		}
	}
	return append(fields, fmt.Sprintf("%s (%T)", path, value))
}

func TestAStoreOfTheFirstReleaseIsTheSameToday(t *testing.T) {
	eachInstallation(t, func(t *testing.T, in *installation) {
		in.run("absorb", displacedFact)
		writes := keyedWrites(in)
		in.sendAll(writes)
		in.writeWithoutKeys()
		in.leaveDeadImport()
		in.wantSameAfterUpgrade(writes, exactReads(), rankedReads())

		wantContains(t, in.run("search", "-n", "1", "where do backups go"), backupFact)
		wantContains(t, in.run("absorb", "-p", "billing", "--claim-key", "db", "Billing runs on PostgreSQL 19"), vetoReason)
		in.run("sweep", "--older-than", "0s")
		if left := in.stagedRows(); left != "0" {
			t.Errorf("the sweep left %s rows of the dead import", left)
		}
		in.run("import", "--undo", "--force")
		wantContains(t, in.run("list"), displacedFact)
	})
}

// Receipts go with their generation, so no store can replay both a replace and its undo.
func TestAnUndoByTheFirstReleaseReplaysToday(t *testing.T) {
	eachInstallation(t, func(_ *testing.T, in *installation) {
		in.run("absorb", displacedFact)
		in.run("import", in.file("new.jsonl", `{"content": "The lift works"}`), "--strategy", "replace")
		undo := []exchange{viaV2("undo", "POST /import/undo", `{"force": true}`)}
		in.sendAll(undo)
		in.wantSameAfterUpgrade(undo, []exchange{viaCLI("list", "--all")}, nil)
	})
}

// Today's converters make more of these files than the first release did.
func TestAForeignImportByTheFirstReleaseReplaysToday(t *testing.T) {
	eachInstallation(t, func(_ *testing.T, in *installation) {
		var imports [][]string
		for key, text := range map[string]string{
			"mem0":        `{"results": [{"memory": "Is away", "expiration_date": "2024-03-20"}, {"memory": "Has a pass", "expiration_date": "2999-01-31"}]}`,
			"agentmemory": `{"exportedAt": "2024-04-01", "memories": [{"content": "The pier is closed"}], "lessons": [{"content": "Look first"}]}`,
		} {
			args := []string{"import", in.file(key+".json", text), "--strategy", "append", "--idempotency-key", key}
			in.run(args...)
			imports = append(imports, args)
		}
		stored := exportRecords(in.t, in.run("export", "--vectors"))
		in.upgrade()
		for _, args := range imports {
			in.run(args...)
		}
		wantExport(in.t, in.Machine, stored)
	})
}

func TestAShallowCloneIsToldHowToGetTheFirstRelease(t *testing.T) {
	clone := t.TempDir()
	sh(t, clone, `git init --quiet`)
	t.Chdir(clone)
	if _, err := rig.BuildCommit(t.TempDir(), rig.FirstRelease); err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("got %v", err)
	}
}
