package smoke

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

// boostedLine needs format 2.
const boostedLine = `{"content": "The lift works", "boost": 1}`

func (in *installation) wantRefusal(message string, args ...string) {
	in.t.Helper()
	if _, err := in.Run(args...); err == nil || !strings.Contains(err.Error(), message) {
		in.t.Errorf("%s %q: got %v, want %q", in.Binary, args, err, message)
	}
}

// bothReleases share one home directory, and have no model.
func bothReleases(t *testing.T) (first, today *installation) {
	old, err := firstBinary()
	check(t, err)
	first, today = &installation{t: t}, &installation{Machine: newMachine(t), t: t}
	first.Machine, err = rig.NewMachine(old, today.Home)
	check(t, err)
	first.Setenv("MEMWEIR_EMBEDDER", "none")
	today.Setenv("MEMWEIR_EMBEDDER", "none")
	return first, today
}

func TestProcessesThatStartTogetherMigrateTheFirstReleasesStoreOnce(t *testing.T) {
	first, today := bothReleases(t)
	first.run("absorb", backupFact)
	before := first.run("export")
	today.run("doctor")

	var racers sync.WaitGroup
	for _, args := range [][]string{{"list"}, {"absorb", "Owls hunt at night"}, {"init"}, {"export"}, {"search", "backups"}, {"absorb", "Tea is at four"}} {
		racers.Go(func() {
			if _, err := today.Run(args...); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	if texts := stored(t, today.Machine); len(texts) != 3 {
		t.Errorf("the store holds %v", texts)
	}
	today.run("import", today.file("boosted.jsonl", boostedLine), "--strategy", "append")
	first.wantRefusal("newer memweir", "list")

	copies, _ := filepath.Glob(filepath.Join(today.Home, ".local", "share", "memweir", "default.db.format-*"))
	if len(copies) != 1 {
		t.Fatalf("want one safety copy, got %q", copies)
	}
	first.Setenv("MEMWEIR_DATABASES", `{"default": "`+copies[0]+`"}`)
	if copied := first.run("export"); copied != before {
		t.Errorf("the copy holds\n%s\nwant\n%s", copied, before)
	}
}

func TestBothReleasesShareAConfiguredStoreUntilInit(t *testing.T) {
	first, today := bothReleases(t)
	for _, in := range []*installation{first, today} {
		in.Setenv("MEMWEIR_DATABASES", `{"default": "shared.db", "restored": "restored.db"}`)
	}
	on := func(name string, args ...string) []string { return append(args, "--store", name) }
	first.run("init")
	first.run(on(store, "absorb", backupFact)...)
	today.run(on(store, "update", "1", "Backups go to the attic")...)
	today.run("backup", "backups")
	today.run("doctor")
	wantContains(t, first.run(on(store, "list")...), "the attic")
	first.run(on("restored", "import", today.file("plain.jsonl", today.run(on(store, "export")...)), "--strategy", "replace")...)

	newer := on(store, "import", today.file("boosted.jsonl", boostedLine), "--strategy", "append")
	today.wantRefusal("`memweir init`", newer...)
	first.run("doctor")
	today.run(on(store, "init")...)
	today.run(newer...)
	first.wantRefusal("newer memweir", on(store, "list")...)
	export := today.file("newer.jsonl", today.run(on(store, "export")...))
	first.wantRefusal("upgrade memweir", on("restored", "import", export, "--strategy", "append", "--skip-invalid")...)
}
