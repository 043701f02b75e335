package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestBackupPingsAndPrunesOnlyAfterSuccess(t *testing.T) {
	var pings, status atomic.Int64
	status.Store(http.StatusOK)
	monitor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		pings.Add(1)
		w.WriteHeader(int(status.Load()))
	}))
	defer monitor.Close()
	m, dir := newMachine(t), filepath.Join(t.TempDir(), "new")
	paths := m.useStores("a", "b")
	m.env[pingVariable] = monitor.URL + "/hunter2"
	m.ok("init")
	m.ok("absorb", "--store", "a", "A fact")
	first := decode[struct{ Backups []backupResult }](t, m.ok("backup", dir, "--json")).Backups
	if len(first) != 2 || first[0].Memories != 1 || pings.Load() != 1 {
		t.Fatalf("got %+v and %d pings", first, pings.Load())
	}

	if err := os.Remove(paths["a"]); err != nil {
		t.Fatal(err)
	}
	stdout, stderr := m.exits(exitFailure, "backup", dir, "--keep", "1")
	contains(t, stdout, "verified b", "removed "+filepath.Base(first[1].Path))
	contains(t, stderr, "back up the store a")
	absent(t, first[1].Path)
	if info, err := os.Stat(first[0].Path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 || pings.Load() != 1 {
		t.Errorf("the good backup is %v, %v, after %d pings", info, err, pings.Load())
	}

	delete(m.env, pingVariable)
	args := []string{"backup", dir, "--store", "b", "--ping-url-file", m.file("url", []byte("\ufeff"+monitor.URL+"/hunter2\r\n"))}
	contains(t, m.ok(args...), "Pinged")
	m.env[pingFileVariable] = args[len(args)-1]
	contains(t, m.ok("backup", dir, "--store", "b"), "Pinged")
	m.env[pingVariable] = monitor.URL
	m.fails(exitUsage, "bad_config", "unset one", "backup", dir, "--store", "b")
	status.Store(http.StatusNotFound)
	m.exits(exitFailure, args...)
	monitor.Close()
	stdout, stderr = m.exits(exitFailure, args...)
	contains(t, stderr, "the backups are good", "could not be connected to")
	lacks(t, stdout+stderr, "hunter2", "127.0.0.1", "Pinged")
}

func TestBackupRefusesBadInput(t *testing.T) {
	m, dir := newMachine(t), filepath.Join(t.TempDir(), "new")
	m.fails(exitUsage, "bad_request", "--keep", "backup", dir, "--keep=-1")
	for _, file := range []string{"hunter2", m.file("url", []byte("hunter2")), m.file("url", nil)} {
		_, stderr := m.exits(exitUsage, "backup", dir, "--ping-url-file", file)
		contains(t, stderr, "--ping-url-file: must")
		lacks(t, stderr, "hunter2")
	}
	absent(t, dir)
	m.fails(exitFailure, "store_unavailable", "no store yet", "backup", dir)
	absent(t, m.dataDir)
}

func TestBackupOfALostStoreSparesTheGoodOnes(t *testing.T) {
	var pings atomic.Int64
	monitor := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { pings.Add(1) }))
	defer monitor.Close()
	m, dir := newMachine(t), t.TempDir()
	m.ok("init")
	m.ok("backup", dir)
	m.ok("absorb", "A fact")
	good := decode[struct{ Backups []backupResult }](t, m.ok("backup", dir, "--keep", "1", "--json")).Backups[0].Path
	if err := os.RemoveAll(m.dataDir); err != nil {
		t.Fatal(err)
	}
	m.ok("init")
	m.env[pingVariable] = monitor.URL
	refused := func(why string) {
		t.Helper()
		_, stderr := m.exits(exitFailure, "backup", dir, "--keep", "1")
		contains(t, stderr, "it is empty", good, why, "--allow-empty")
		if files, _ := os.ReadDir(dir); len(files) != 1 || files[0].Name() != filepath.Base(good) || pings.Load() != 0 {
			t.Errorf("left %v, after %d pings", files, pings.Load())
		}
	}
	refused("is not;")
	if err := os.Truncate(good, 0); err != nil {
		t.Fatal(err)
	}
	refused("cannot be read")
	m.diagnosed("WARN backup", "--backup-dir", dir)

	contains(t, m.ok("backup", dir, "--keep", "1", "--allow-empty"), "Pinged")
	absent(t, good)
	contains(t, m.ok("backup", dir), "Pinged")
	m.diagnosed("", "--backup-dir", dir)
}
