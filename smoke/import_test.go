package smoke

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
	protocol "github.com/memweir/memweir/store" //nolint:depguard // a proxy's rule names the type of a statement
	"github.com/memweir/memweir/store/storetest"
)

// writeLargeFile writes an import of that many memories, each of 20 KB, so that staging it takes several statements.
func writeLargeFile(t *testing.T, machine *rig.Machine, count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, "{\"content\": \"Report %d says%s\"}\n", n, strings.Repeat(" blah", 4000))
	}
	path := filepath.Join(machine.Home, "large.jsonl")
	check(t, os.WriteFile(path, []byte(lines.String()), 0o600))
	return path
}

// killWhileStaging runs a command until its second batch of rows is on its way. The proxy keeps that batch.
func killWhileStaging(t *testing.T, machine *rig.Machine, proxy *storetest.Proxy, args ...string) {
	var batches atomic.Int64
	reached, killed := make(chan struct{}), make(chan struct{})
	defer close(killed)
	proxy.Follow(func(_ int, statement protocol.Statement) storetest.Fault {
		if !strings.HasPrefix(statement.SQL, "INSERT INTO memweir_staging") || batches.Add(1) != 2 {
			return storetest.None
		}
		close(reached)
		<-killed
		return storetest.Hold
	})
	process, err := rig.Start(machine.Command(machine.Binary, args...))
	check(t, err)
	defer process.Kill()
	select {
	case <-reached:
	case <-time.After(time.Minute):
		t.Fatalf("the import never sent a second batch:\n%s", process.Log())
	}
}

func TestSIGKILLInTheMiddleOfAReplaceChangesNothing(t *testing.T) {
	const memories = 150
	location := storetest.Database(t, "d1")
	machine, proxy := machineOn(t, location), storetest.ProxyOf(t, location)
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	machine.Setenv("MEMWEIR_IMPORT_LEASE", "5s")
	_, err := machine.Run("absorb", backupFact)
	check(t, err)
	before, replace := stored(t, machine), []string{"import", writeLargeFile(t, machine, memories), "--strategy", "replace"}

	killWhileStaging(t, machine, proxy, replace...)
	if after := stored(t, machine); !maps.Equal(after, before) {
		t.Fatalf("after the kill the store holds %d memories, want the one from before", len(after))
	}
	var swept struct{ Imports, Rows int }
	for deadline := time.Now().Add(time.Minute); swept.Imports == 0 && time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		check(t, machine.RunJSON(&swept, "sweep", "--older-than", "0s"))
	}
	if swept.Imports != 1 || swept.Rows == 0 || swept.Rows >= memories {
		t.Errorf("once the lease was over the sweep took %+v, want one import and some of its rows", swept)
	}
	if late := proxy.Deliver(); late != 1 {
		t.Errorf("%d late batches arrived, want 1", late)
	}
	wantSound(t, location)

	_, err = machine.Run(replace...)
	check(t, err)
	if after := stored(t, machine); len(after) != memories {
		t.Errorf("the second replace left %d memories, want %d", len(after), memories)
	}
	_, err = machine.Run("import", "--undo")
	check(t, err)
	if after := stored(t, machine); !maps.Equal(after, before) {
		t.Errorf("undoing it left %d memories, want the one from before", len(after))
	}
	wantSound(t, location)
}
