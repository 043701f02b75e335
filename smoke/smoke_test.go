// Package smoke tests the built binary from outside, with the real model and an empty home directory.
package smoke

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

const (
	store      = "default"
	backupFact = "The nightly dump of the orders database is written to cold storage"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "memweir-smoke-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	// go test caches a pass until something that the test read changes, so it has to read the source tree.
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return rig.Build(buildDir)
})

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from:\n%s", part, text)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func newMachine(t *testing.T) *rig.Machine {
	t.Helper()
	path, err := binary()
	check(t, err)
	home := t.TempDir()
	check(t, os.Chmod(home, 0o700)) // whatever the umask, a tokens file may live here
	machine, err := rig.NewMachine(path, home)
	check(t, err)
	return machine
}

// withoutJudge spares a test that is about something else the time of the judge's model, except in a long run.
func withoutJudge(machine *rig.Machine) *rig.Machine {
	if !storetest.Long {
		machine.Setenv("MEMWEIR_JUDGE_MODEL", "none")
	}
	return machine
}

// serve starts a server that has the model, for the length of the test.
func serve(t *testing.T, machine *rig.Machine) *rig.Server {
	t.Helper()
	server, err := machine.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	if server.Model == "" {
		t.Fatalf("this test needs the real embedding model:\n%s", server.Log())
	}
	return server
}

func request(key string, facts ...string) rig.Absorb {
	return rig.Absorb{Key: key, Project: "smoke", Source: "smoke", Facts: facts}
}

func absorb(t *testing.T, server *rig.Server, key string, facts ...string) {
	t.Helper()
	_, err := server.Absorb(store, request(key, facts...))
	check(t, err)
}

// wantFirst searches, and fails unless fact is the best result.
func wantFirst(t *testing.T, server *rig.Server, query, fact string) rig.Found {
	t.Helper()
	found, err := server.Search(store, query, 5)
	check(t, err)
	if len(found.Results) == 0 || found.Results[0].Preview != fact {
		t.Fatalf("%q found %+v, want first %q", query, found.Results, fact)
	}
	return found
}

// stored reads the text of every memory by its id, through a process of its own.
func stored(t *testing.T, machine *rig.Machine) map[int64]string {
	t.Helper()
	var page struct {
		Total    int
		Memories []struct {
			ID      int64
			Content string
		}
	}
	check(t, machine.RunJSON(&page, "list", "--all", "-n", "1000"))
	contents := map[int64]string{}
	for _, memory := range page.Memories {
		contents[memory.ID] = memory.Content
	}
	if len(contents) != page.Total {
		t.Fatalf("listed %d ids of %d memories", len(contents), page.Total)
	}
	return contents
}
