package smoke

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

// machineOn returns a machine whose only store is the one at location. It creates the store unless it exists.
func machineOn(t *testing.T, location string) *rig.Machine {
	t.Helper()
	machine := newMachine(t)
	machine.Setenv("MEMWEIR_DATABASES", fmt.Sprintf("{%q: %q}", store, location))
	machine.Setenv("MEMWEIR_D1_TOKEN", storetest.Token)
	_, err := machine.Run("init")
	check(t, err)
	return machine
}

// The workers share nothing but the database. Both get every key at about the same time, and one dies half way.
func TestTwoWorkersOnD1LoseNothing(t *testing.T) {
	const absorbs = 80
	location, book := storetest.Database(t, "gateway"), newLedger()
	machines := []*rig.Machine{withoutJudge(machineOn(t, location)), withoutJudge(machineOn(t, location))}
	survivor, victim := serve(t, machines[0]), serve(t, machines[1])
	absorb(t, victim, "first", backupFact)
	wantFirst(t, survivor, "where do backups go", backupFact)

	var group sync.WaitGroup
	var cutOff error
	group.Go(func() {
		cutOff = sendAll(victim, absorbs, func(n int, answer rig.Absorbed) {
			if book.record(t, n, answer); n >= absorbs/2 {
				victim.Kill()
			}
		})
	})
	err := sendAll(survivor, absorbs, func(n int, answer rig.Absorbed) { book.record(t, n, answer) })
	group.Wait()
	check(t, err)
	if _, refused := errors.AsType[*rig.Refusal](cutOff); cutOff == nil || refused {
		t.Errorf("want the kill to cut clients off, got: %v", cutOff)
	}

	check(t, sendAll(serve(t, machines[1]), absorbs, func(n int, answer rig.Absorbed) { book.record(t, n, answer) }))
	contents := stored(t, machines[0])
	book.audit(t, contents)
	if len(contents) != 2*absorbs+1 {
		t.Errorf("%d memories are stored, want %d", len(contents), 2*absorbs+1)
	}
	wantSound(t, location)
}

func wantSound(t *testing.T, location string) {
	t.Helper()
	st, _ := storetest.Open(t, location)
	if problems, err := st.Check(t.Context()); err != nil || len(problems) > 0 {
		t.Errorf("the store has problems: %q, %v", problems, err)
	}
}
