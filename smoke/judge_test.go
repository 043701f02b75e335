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

// awaitRetirement ends with the test's own time-out, if the fact is never retired.
func awaitRetirement(t *testing.T, machine *rig.Machine, fact string) {
	t.Helper()
	for {
		listed, err := machine.Run("list")
		if check(t, err); !strings.Contains(listed, fact) {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func TestAServerDoesNotWaitForTheJudge(t *testing.T) {
	machine := newMachine(t)
	release := useOwnHub(t, machine).holdJudge()
	server := serve(t, machine)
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
