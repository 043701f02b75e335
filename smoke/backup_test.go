package smoke

import (
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// restoreInto backs one machine's store up, and restores it on the other.
func restoreInto(t *testing.T, to, from *rig.Machine) {
	t.Helper()
	var made struct{ Backups []struct{ Path string } }
	check(t, from.RunJSON(&made, "backup", "backups"))
	wantContains(t, run(t, from, "doctor"), "0 warnings, 0 failures")
	run(t, to, "import", made.Backups[0].Path, "--strategy", "replace")
	got, want := run(t, to, "export", "--vectors"), run(t, from, "export", "--vectors")
	if got != want {
		t.Errorf("the restored store differs:\n%s\nwant:\n%s", got, want)
	}
	for _, part := range []string{`"vector"`, `"superseded"`, `"deleted"`, `"purged"`, `"kind":"decision"`, `"kind":"edit"`, `"kind":"module"`} {
		wantContains(t, got, part)
	}
	wantContains(t, run(t, to, "search", "-n", "1", "where do backups go"), "cold storage")
}

func TestRestoreDrillFromD1ToSQLiteAndBack(t *testing.T) {
	backEnd := "gateway"
	if storetest.Long {
		backEnd = "d1" // where the limiter makes most of the test a wait
	}
	location := storetest.Database(t, backEnd)
	remote, local := withoutJudge(machineOn(t, location)), withoutJudge(newMachine(t))
	run(t, remote, "absorb", backupFact, "Staging listens on 8080", "Lunch is at noon", "The vault code is zebra")
	run(t, remote, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)))
	run(t, remote, "absorb", "--supersedes", "2", "Staging listens on 8443")
	run(t, remote, "update", "1", "--tag", "ops")
	run(t, remote, "delete", "3")
	run(t, remote, "purge", "4")
	restoreInto(t, local, remote)

	run(t, local, "absorb", "This was learned during the outage")
	run(t, remote, "absorb", "This is to be displaced")
	restoreInto(t, remote, local)
	wantContains(t, run(t, remote, "doctor"), "0 warnings, 0 failures")
	wantSound(t, location)
}
