package smoke

import (
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	staleFact = "Billing runs on PostgreSQL 16"
	trueFact  = "Billing runs on PostgreSQL 18"
)

func awaitRetirement(t *testing.T, machine *rig.Machine, fact string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		listed, err := machine.Run("list")
		if check(t, err); !strings.Contains(listed, fact) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%q was not retired:\n%s", fact, listed)
		}
	}
}

func TestAServerDoesNotWaitForTheJudge(t *testing.T) {
	machine := newMachine(t)
	release := useOwnHub(t, machine).holdJudge()
	server := serve(t, machine)
	check(t, server.AwaitLog("100% of")) // the embedding model
	answer, err := server.Absorb("default", request("both", staleFact, trueFact))
	if check(t, err); answer.Superseded != 0 || len(answer.IDs) != 2 {
		t.Fatalf("without the judge's model: %+v", answer)
	}
	release()
	check(t, server.AwaitLog("judged facts again"))
	awaitRetirement(t, machine, staleFact)
}

func TestACommandDoesNotWaitForTheJudge(t *testing.T) {
	machine := newMachine(t)
	release := useOwnHub(t, machine).holdJudge()
	printed, err := machine.Run("absorb", staleFact, trueFact)
	if check(t, err); !strings.Contains(printed, "open conflict with #1") || !strings.Contains(printed, "will read it later") {
		t.Fatalf("without the judge's model:\n%s", printed)
	}
	release()
	awaitRetirement(t, machine, staleFact)
}
