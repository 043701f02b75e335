//go:build linux || darwin

package sqlite_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
)

// delegated runs the test again in a process of its own, whose limits and user it may change. There it returns false.
func delegated(t *testing.T) bool {
	const variable = "MEMWEIR_TEST_OWN_PROCESS"
	if os.Getenv(variable) != "" {
		return false
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}

func serving(t *testing.T, path string) running {
	t.Helper()
	stores := []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}
	return running{Service: servicetest.New(t, host.Options{Stores: stores}), path: path}
}

// limitFiles keeps every file under that size until lift is called.
func limitFiles(t *testing.T, size uint64) (lift func()) {
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: before.Max}))
	return func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) }
}

// lockFolder makes the store's folder read-only until lift is called. Root, whom no mode binds, becomes nobody meanwhile.
func lockFolder(t *testing.T, path string) (lift func()) {
	const nobody = 65534
	dir, user := filepath.Dir(path), os.Getuid()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(path, 0o666))
	must(t, os.Chmod(dir, 0o555))
	if user == 0 {
		must(t, syscall.Setreuid(nobody, 0))
		must(t, syscall.Seteuid(nobody))
	}
	return func() {
		if user == 0 {
			must(t, syscall.Seteuid(0))
			must(t, syscall.Setreuid(0, 0))
		}
		must(t, os.Chmod(dir, 0o700))
	}
}

func TestReadsGoOnWhileTheDiskRefusesWrites(t *testing.T) {
	if delegated(t) {
		return
	}
	full := func(t *testing.T, _ string) func() { return limitFiles(t, 4096) }
	for name, c := range map[string]struct {
		wasOpen bool
		impair  func(*testing.T, string) func()
		fault   error
		detail  string
	}{
		"full at the start": {false, full, store.ErrDiskFull, "disk_full"},
		"full later":        {true, full, store.ErrDiskFull, "disk_full"},
		"read-only folder":  {false, lockFolder, store.ErrDiskReadOnly, "read_only_file_or_folder"},
	} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, servicetest.Database(t))
			must(t, r.absorb(t, "The first fact"))
			if !c.wasOpen {
				must(t, r.Close())
				r = serving(t, r.path)
			}
			lift := c.impair(t, r.path)
			list, readErr := api.List.Call(t.Context(), r.As(memory.Admin(), "default"), api.ListRequest{Limit: 1})
			health, _ := api.GetHealth.Call(t.Context(), r.As(memory.Admin(), "default"), api.None{})
			writeErr := r.absorb(t, strings.Repeat("A refused fact. ", 100))
			lift()
			if readErr != nil || list.Total != 1 {
				t.Errorf("read %d memories, %v", list.Total, readErr)
			}
			if health.Status != api.StatusDown || health.Detail != c.detail || health.Cause != nil {
				t.Errorf("health is %+v", health)
			}
			if !errors.Is(writeErr, c.fault) || errors.Is(writeErr, store.ErrOutcomeUnknown) {
				t.Errorf("the write's error is %v", writeErr)
			}
			r.expectHealth(t, api.StatusOK)
			must(t, r.absorb(t, "Another thing to know"))
			r.expectMemories(t, 2)
		})
	}
}
