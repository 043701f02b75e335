package wasm_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/internal/sandbox"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

func proc(pid int, file string) string {
	data, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/", file)) // empty once the process is gone
	return string(data)
}

func status(pid int, field string) string {
	_, rest, _ := strings.Cut(proc(pid, "status"), "\n"+field+":")
	return append(strings.Fields(rest), "")[0]
}

func gone(pid int) bool { return status(pid, "State") == "" || status(pid, "State") == "Z" }

func children(t testing.TB, parent int) (pids []int) {
	entries, err := os.ReadDir("/proc")
	must(t, err)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && status(pid, "PPid") == strconv.Itoa(parent) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func onlyChild(t testing.TB, parent int) int {
	t.Helper()
	pids := children(t, parent)
	if len(pids) != 1 {
		t.Fatalf("the helpers are %v, want one", pids)
	}
	return pids[0]
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func TestAHelpersLife(t *testing.T) {
	pool, module, self := newPool(t), wt.Module(wt.Gate(wt.Pass)), os.Getpid()
	if pids := children(t, self); len(pids) > 0 {
		t.Fatalf("an unused pool has the helpers %v", pids)
	}
	must(t, pool.Gate(t.Context(), module, wasm.GateInput{}).Err)
	first := onlyChild(t, self)
	if environment := proc(first, "environ"); environment != "" {
		t.Errorf("the helper has %d bytes of environment", len(environment))
	}
	_, limit, _ := strings.Cut(proc(first, "limits"), "Max data size")
	if strings.Fields(limit)[0] == "unlimited" {
		t.Error("the helper's memory has no cap")
	}
	must(t, syscall.Kill(first, syscall.SIGTERM))
	must(t, pool.Gate(t.Context(), module, wasm.GateInput{}).Err)
	if onlyChild(t, self) != first {
		t.Error("SIGTERM ended the helper, which a draining server still needs")
	}
	must(t, syscall.Kill(first, syscall.SIGKILL))
	eventually(t, "a new helper answers", func() bool { return pool.Gate(t.Context(), module, wasm.GateInput{}).Err == nil })
	pool.Close()
	if pids := children(t, self); len(pids) > 0 {
		t.Errorf("a closed pool has the helpers %v", pids)
	}
}

func TestIdleHelpersAreBounded(t *testing.T) {
	pool := newPool(t)
	for i := range 35 {
		must(t, pool.Gate(t.Context(), wt.Module(wt.Gate(wt.Pass+strings.Repeat(" ", i))), wasm.GateInput{}).Err)
	}
	eventually(t, "32 helpers are left", func() bool { return len(children(t, os.Getpid())) == 32 })
}

const roleVariable = "MEMWEIR_TEST_PARENT"

// spin is a parent that sets no deadline, so only its death can end its helper.
func spin(t *testing.T, instructions []byte) {
	helper, err := sandbox.Start(t.Context(), "", func() {})
	must(t, err)
	_, _, err = helper.Exchange(sandbox.Load, wt.Running(instructions).Bytes())
	must(t, err)
	fmt.Println("loaded")
	_, _, err = helper.Exchange(sandbox.Gate, make([]byte, 50_000))
	t.Fatalf("the call ended: %v", err)
}

func TestASpinningHelperEndsWithItsKilledParent(t *testing.T) {
	roles := map[string][]byte{"loop": wt.Loop, "recursion": wt.Branching()}
	if role := os.Getenv(roleVariable); role != "" {
		spin(t, roles[role])
	}
	for role := range roles {
		parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		parent.Env = append(os.Environ(), roleVariable+"="+role)
		output, err := parent.StdoutPipe()
		must(t, err)
		must(t, parent.Start())
		if line, err := bufio.NewReader(output).ReadString('\n'); line != "loaded\n" {
			t.Fatalf("the parent said %q; error: %v", line, err)
		}
		helper := onlyChild(t, parent.Process.Pid)
		t.Cleanup(func() {
			if t.Failed() && !gone(helper) {
				_ = syscall.Kill(helper, syscall.SIGKILL)
			}
		})
		before := userTicks(t, helper)
		eventually(t, "the helper spins", func() bool { return userTicks(t, helper) > before+10 })
		must(t, parent.Process.Kill())
		wantError(t, parent.Wait(), "killed")
		eventually(t, "the helper ends its "+role, func() bool { return gone(helper) })
	}
}

func userTicks(t *testing.T, pid int) int {
	_, fields, _ := strings.Cut(proc(pid, "stat"), ") ")
	ticks, err := strconv.Atoi(strings.Fields(fields)[11])
	must(t, err)
	return ticks
}

func TestHelpersStartAfterTheBinaryIsReplaced(t *testing.T) {
	if path := os.Getenv(roleVariable); path != "" {
		must(t, os.Remove(path))
		must(t, os.WriteFile(path, []byte("another version"), 0o700))
		must(t, newPool(t).Gate(t.Context(), wt.Module(wt.Gate(wt.Pass)), wasm.GateInput{}).Err)
		return
	}
	path := filepath.Join(t.TempDir(), "copy")
	must(t, os.WriteFile(path, []byte(proc(os.Getpid(), "exe")), 0o700))
	parent := exec.Command(path, "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), roleVariable+"="+path)
	if output, err := parent.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
