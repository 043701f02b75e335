package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command runs a program, since a file opened and closed in this process would lose SQLite's locks.
func command(t *testing.T, name string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", name, err, out)
	}
}

// A running is a service on one file.
type running struct {
	*service.Service
	path string
	conn *storetest.Conn
}

func start(t *testing.T, path string) running {
	t.Helper()
	st, conn := storetest.Open(t, path)
	return running{servicetest.New(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}}), path, conn}
}

func (r running) absorb(t *testing.T, fact string) error {
	_, err := api.Absorb.Call(t.Context(), r.As(memory.Admin(), "default"), api.AbsorbRequest{Facts: []string{fact}})
	return err
}

func (r running) sql(t *testing.T, text string, args ...string) {
	t.Helper()
	_, err := r.conn.Run(t.Context(), store.Statement{SQL: text, Args: args, Write: true})
	must(t, err)
}

func (r running) expectHealth(t *testing.T, status string) {
	t.Helper()
	if health, err := api.GetHealth.Call(t.Context(), r.As(memory.Admin(), "default"), api.None{}); err != nil || health.Status != status {
		t.Fatalf("health is %+v, %v; want %s", health, err, status)
	}
}

func (r running) expectMemories(t *testing.T, want int) {
	t.Helper()
	if list, err := api.List.Call(t.Context(), r.As(memory.Admin(), "default"), api.ListRequest{Limit: 1}); err != nil || list.Total != want {
		t.Fatalf("%d memories, %v; want %d", list.Total, err, want)
	}
}

const checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"

var mishaps = map[string]func(*testing.T, running){
	"deleted":            func(t *testing.T, r running) { must(t, os.Remove(r.path)) },
	"renamed":            func(t *testing.T, r running) { must(t, os.Rename(r.path, r.path+".old")) },
	"log deleted":        func(t *testing.T, r running) { must(t, os.Remove(r.path+"-wal")) },
	"replaced":           func(t *testing.T, r running) { must(t, os.Rename(servicetest.Database(t), r.path)) },
	"emptied":            func(t *testing.T, r running) { must(t, os.Truncate(r.path, 0)) },
	"cut short":          func(t *testing.T, r running) { must(t, os.Truncate(r.path, 4096)) },
	"another store over": func(t *testing.T, r running) { command(t, "cp", servicetest.Database(t), r.path) },
	"garbage over": func(t *testing.T, r running) {
		must(t, os.WriteFile(r.path+".junk", []byte(strings.Repeat("junk", 20_000)), 0o600))
		command(t, "cp", r.path+".junk", r.path)
	},
	"older copy over": func(t *testing.T, r running) {
		command(t, "cp", r.path, r.path+".copy")
		r.sql(t, checkpoint)
		command(t, "cp", r.path+".copy", r.path)
	},
	"older copy over, after a checkpoint by another": func(t *testing.T, r running) {
		command(t, "cp", r.path, r.path+".copy")
		start(t, r.path).sql(t, checkpoint)
		command(t, "cp", r.path+".copy", r.path)
	},
	"older compacted copy over": func(t *testing.T, r running) {
		r.sql(t, "VACUUM INTO ?1", r.path+".copy")
		must(t, r.absorb(t, "after the copy"))
		command(t, "cp", r.path+".copy", r.path)
	},
}

func TestMishapUnderARunningServiceFailsWritesAndHealth(t *testing.T) {
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			r := start(t, servicetest.Database(t))
			must(t, r.absorb(t, "before"))
			r.expectHealth(t, api.StatusOK)
			mishap(t, r)
			for range 2 {
				if err := r.absorb(t, "after"); !errors.Is(err, store.ErrRefused) {
					t.Fatalf("the write returned %v", err)
				}
				r.expectHealth(t, api.StatusDown)
			}
		})
	}
}

func TestAcknowledgedWritesSurviveARenameOrALostLog(t *testing.T) {
	for name, suffix := range map[string]string{"renamed": ".old", "log deleted": ""} {
		t.Run(name, func(t *testing.T) {
			r := start(t, servicetest.Database(t))
			must(t, r.absorb(t, "before"))
			mishaps[name](t, r)
			must(t, r.Close())
			start(t, r.path+suffix).expectMemories(t, 1)
		})
	}
}

func TestReplacementIsNotMixedWithTheOldLog(t *testing.T) {
	r := start(t, servicetest.Database(t))
	must(t, r.absorb(t, "before"))
	mishaps["replaced"](t, r)
	must(t, r.Close())
	start(t, r.path).expectMemories(t, 0)
}

func TestACopyOverALiveFileOpensAfterARestart(t *testing.T) {
	backup := start(t, servicetest.Database(t))
	must(t, backup.absorb(t, "one"))
	must(t, backup.absorb(t, "two"))
	must(t, backup.Close())
	contents, err := os.ReadFile(backup.path)
	must(t, err)

	r := start(t, servicetest.Database(t))
	must(t, r.absorb(t, "before"))
	must(t, os.WriteFile(r.path, contents, 0o600))
	r.expectHealth(t, api.StatusDown)
	must(t, r.Close())

	// From a copy, as SQLite would give this process the old log's index again.
	restarted := t.TempDir() + "/restarted.db"
	for _, suffix := range []string{"", "-wal"} {
		if data, err := os.ReadFile(r.path + suffix); err == nil {
			must(t, os.WriteFile(restarted+suffix, data, 0o600))
		}
	}
	start(t, restarted).expectMemories(t, 2)
}

func TestLostLogIsNoticedThroughASymlink(t *testing.T) {
	path := servicetest.Database(t)
	must(t, os.Symlink(path, path+".link"))
	r := start(t, path+".link")
	must(t, r.absorb(t, "before"))
	must(t, os.Remove(path+"-wal"))
	r.expectHealth(t, api.StatusDown)
}

func TestWriteDuringARenameHasAnUnknownOutcome(t *testing.T) {
	r := start(t, servicetest.Database(t))
	must(t, r.absorb(t, "before"))
	other := start(t, r.path)
	other.sql(t, "BEGIN IMMEDIATE")
	result := make(chan error)
	go func() {
		_, err := r.conn.Run(t.Context(), store.Statement{SQL: "CREATE TABLE landed (x)", Write: true})
		result <- err
	}()
	time.Sleep(200 * time.Millisecond) // until it waits for the lock
	must(t, os.Rename(r.path, r.path+".old"))
	_ = other.Close()
	err := <-result
	must(t, r.Close())
	_, absent := start(t, r.path+".old").conn.Run(t.Context(), store.Statement{SQL: "SELECT * FROM landed"})
	if err == nil || absent == nil && errors.Is(err, store.ErrRefused) {
		t.Fatalf("the write returned %v, and reading it back %v", err, absent)
	}
}

func TestCancelledReadsRaiseNoAlarm(t *testing.T) {
	r := start(t, servicetest.Database(t))
	for range 3 {
		r.expectHealth(t, api.StatusOK)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := r.conn.Run(ctx, store.Statement{SQL: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"})
		cancel()
		if err == nil {
			t.Fatal("an endless query ended")
		}
	}
	must(t, r.absorb(t, "after"))
}

func TestCheckpointsBySeveralProcessesRaiseNoAlarm(t *testing.T) {
	const variable, processes, writes = "MEMWEIR_TEST_SHARED_FILE", 3, 30
	if path := os.Getenv(variable); path != "" {
		r := start(t, path)
		for i := range writes {
			must(t, r.absorb(t, fmt.Sprint(os.Getpid(), i, strings.Repeat(" filler", 300))))
			r.sql(t, []string{checkpoint, "PRAGMA wal_checkpoint(PASSIVE)", "SELECT 1"}[i%3])
		}
		return
	}
	r := start(t, servicetest.Database(t))
	reader := start(t, r.path+"?mode=ro")
	t.Setenv(variable, r.path)
	children, done := errgroup.WithContext(t.Context())
	for range processes {
		children.Go(func() error {
			if out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$").CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		})
	}
	go func() { _ = children.Wait() }()
	for ; done.Err() == nil; time.Sleep(time.Millisecond) {
		reader.expectHealth(t, api.StatusOK)
		r.expectHealth(t, api.StatusOK)
	}
	must(t, children.Wait())
	r.sql(t, "VACUUM")
	r.sql(t, checkpoint)
	r.expectMemories(t, processes*writes)
	reader.expectMemories(t, processes*writes)
}

func TestMissingStoreIsNotCreatedByUse(t *testing.T) {
	dir := t.TempDir()
	r := start(t, filepath.Join(dir, "store.db"))
	r.expectHealth(t, api.StatusDown)
	if err := r.absorb(t, "fact"); !errors.Is(err, store.ErrMissing) {
		t.Fatalf("the write returned %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Fatalf("created %v", entries)
	}
	storetest.Init(t, r.path)
	r.expectHealth(t, api.StatusOK)
}

func TestInitChangesNoByteOfAnotherProgramsFile(t *testing.T) {
	dir := t.TempDir()
	text, database := filepath.Join(dir, "notes.txt"), filepath.Join(dir, "other.db")
	must(t, os.WriteFile(text, []byte(strings.Repeat("notes\n", 100)), 0o600))
	must(t, os.WriteFile(database, nil, 0o600))
	other := start(t, database)
	other.sql(t, "CREATE TABLE orders (id)")
	must(t, other.Close())
	for path, want := range map[string]error{text: store.ErrDamaged, database: store.ErrForeign, dir: store.ErrUnreadable} {
		before, _ := os.ReadFile(path)
		st, _ := storetest.Open(t, path)
		_, err := st.Init(t.Context())
		must(t, st.Close())
		if after, _ := os.ReadFile(path); !errors.Is(err, want) || string(after) != string(before) {
			t.Errorf("%s: error %v, want %v and no change", path, err, want)
		}
	}
}
