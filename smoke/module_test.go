package smoke

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/scaffold/guesttest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// Times differ between runs, and a module's hash and size between toolchains.
var moduleVarying = regexp.MustCompile(`[\d-]{10} [\d:]{8} UTC|[\d.]+ (ms|MiB)|\b[0-9a-f]{12}\b`)

// useGoWithoutNetwork shows that a new project needs nothing from anywhere.
func useGoWithoutNetwork(t *testing.T, machine *rig.Machine) {
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	check(t, err)
	machine.Setenv("GOCACHE", strings.TrimSpace(string(buildCache)))
	machine.Setenv("GOPROXY", "off")
}

func TestModuleTutorial(t *testing.T) {
	machine := newMachine(t)
	useGoWithoutNetwork(t, machine)
	machine.Setenv("PATH", filepath.Dir(machine.Binary)+":"+os.Getenv("PATH"))
	for _, step := range transcript(t, "../docs/modules.md") {
		output, err := machine.Shell(step.command)
		check(t, err)
		wantTranscript(t, step.command, moduleVarying.ReplaceAllString(output, "*"), moduleVarying.ReplaceAllString(step.output, "*"))
	}
	wantContains(t, run(t, machine, "module", "logs"), "keep-pinned veto")
}

func run(t *testing.T, machine *rig.Machine, args ...string) string {
	t.Helper()
	output, err := machine.Run(args...)
	check(t, err)
	return output
}

func saveModule(t *testing.T, code []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module.wasm")
	check(t, os.WriteFile(path, code, 0o600))
	return path
}

// claim is a fact that supersedes the others of its key, unless a module objects.
func claim(key, fact string) rig.Absorb {
	r := request(fmt.Sprintf("%x", fact), fact)
	r.Metadata = map[string]any{"claim_key": key}
	return r
}

func TestADeployOnD1ReachesRunningWorkers(t *testing.T) {
	location, code := storetest.Database(t, "gateway"), guesttest.Example(t, "pinned")
	if len(code) < 3e6 {
		t.Fatalf("the module has only %d bytes", len(code))
	}
	operator := machineOn(t, location)
	workers := []*rig.Server{serve(t, machineOn(t, location)), serve(t, machineOn(t, location))}
	wantSuperseded := func(stage string, want int) {
		t.Helper()
		for i, worker := range workers {
			key := fmt.Sprint(stage, i)
			_, err := worker.Absorb(store, claim(key, key+" is open"))
			check(t, err)
			answer, err := worker.Absorb(store, claim(key, key+" is shut"))
			check(t, err)
			if answer.Superseded != want {
				t.Fatalf("%s: worker %d answered %+v, want %d superseded", stage, i, answer, want)
			}
		}
	}
	wantSuperseded("before", 1)
	run(t, operator, "module", "deploy", saveModule(t, code), "--name", "pinned", "--config", `{"trusted_sources": ["smoke"]}`)
	wantSuperseded("deployed", 0)
	if logs := run(t, operator, "module", "logs", "-n", "1000"); strings.Count(logs, "pinned veto") < 2 || strings.Contains(logs, "failed") {
		t.Errorf("want a veto on each worker, got:\n%s", logs)
	}
	run(t, operator, "module", "remove", "pinned")
	wantSuperseded("removed", 1)
	wantSound(t, location)
}

// twoStores returns a server whose store "other" has a sound gate, and whose default one has a fact and copies of a bad gate.
func twoStores(t *testing.T, bad []byte, copies int) (*rig.Machine, *rig.Server) {
	t.Helper()
	machine := newMachine(t)
	machine.Setenv("MEMWEIR_DATABASES", `{"default": "default.db", "other": "other.db"}`)
	run(t, machine, "init")
	server := serve(t, machine)
	run(t, machine, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)), "--store", "other")
	for n := range copies {
		run(t, machine, "module", "deploy", saveModule(t, bad), "--store", store, "--name", fmt.Sprint("bad-", n))
	}
	for _, name := range []string{store, "other"} {
		_, err := server.Absorb(name, claim("port", "Staging listens on 8080"))
		check(t, err)
	}
	return machine, server
}

func TestAFailingModuleLosesNothing(t *testing.T) {
	for why, code := range map[string][]byte{"unreachable": wasmtest.TrappingOn('!'), "did not answer": wasmtest.LoopingOn('!')} {
		machine, server := twoStores(t, code, 1)
		answer, err := server.Absorb(store, claim("port", "Staging listens on 8443!"))
		check(t, err)
		if answer.Superseded != 0 || len(answer.IDs) != 1 {
			t.Errorf("%s: got %+v, want the fact stored and none superseded", why, answer)
		}
		if found := wantFirst(t, server, "staging", "Staging listens on 8443!"); len(found.Results) != 2 {
			t.Errorf("%s: want both memories live, got %+v", why, found)
		}
		wantContains(t, run(t, machine, "review", "--json", "--store", store), `"total":1`)
		history := run(t, machine, "history", "1", "--store", store)
		wantContains(t, history, "#2 flagged #1: module bad-0 failed")
		wantContains(t, history, why)

		_, err = server.Absorb(store, claim("port", "Staging listens on 9443"))
		check(t, err)
		wantContains(t, run(t, machine, "module", "logs", "--store", store), "#3 over #1  bad-0 pass")
		check(t, server.Stop())
	}
}

// hang starts an absorb that runs into one time-out for each module, and returns after the first.
func hang(t *testing.T, server *rig.Server) (ended <-chan error) {
	t.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := server.Absorb(store, claim("port", "Staging listens on 8443!"))
		done <- err
	}()
	check(t, server.AwaitLog("a module failed"))
	return done
}

func TestAHangingModuleHoldsUpNoSearchAndNoOtherStore(t *testing.T) {
	_, server := twoStores(t, wasmtest.LoopingOn('!'), 12)
	ended := hang(t, server)
	wantFirst(t, server, "staging", "Staging listens on 8080")
	answer, err := server.Absorb("other", claim("port", "Staging listens on 9443"))
	check(t, err)
	if failures := strings.Count(server.Log(), "a module failed"); failures >= 12 || answer.Superseded != 1 {
		t.Errorf("the other store answered %+v after %d of 12 time-outs", answer, failures)
	}
	check(t, <-ended)
}

func TestNoHelperOutlivesAKilledServer(t *testing.T) {
	machine, server := twoStores(t, wasmtest.LoopingOn('!'), 12)
	_, err := server.Absorb("other", claim("port", "Staging listens on 9443")) // leaves an idle helper
	check(t, err)
	ended := hang(t, server)
	awaitHelpers(t, machine, "an idle helper and a looping one", func(states []string) bool {
		return len(states) >= 2 && slices.ContainsFunc(states, func(state string) bool { return state[0] == 'R' })
	})
	server.Kill()
	if <-ended == nil {
		t.Error("the absorb ended before the kill")
	}
	awaitHelpers(t, machine, "none", func(states []string) bool { return len(states) == 0 })
}

// awaitHelpers knows the machine's helpers by their argument, the compile cache in its home.
func awaitHelpers(t *testing.T, machine *rig.Machine, want string, reached func(states []string) bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		processes, err := exec.Command("ps", "-A", "-ww", "-o", "stat=,args=").Output()
		check(t, err)
		var states []string
		for line := range strings.Lines(string(processes)) {
			if strings.Contains(line, machine.Home) && strings.Contains(line, "memweir/compiled") {
				states = append(states, strings.Fields(line)[0])
			}
		}
		if reached(states) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the helpers' states are %q, want %s", states, want)
		}
	}
}
