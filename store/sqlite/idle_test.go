package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/store"
)

// created returns a new store, which its creation has left open.
func created(t *testing.T, path string) (*store.Store, *Conn) {
	t.Helper()
	conn := New(path, false)
	t.Cleanup(func() { _ = conn.Close() })
	st := store.New(conn, false)
	if _, err := st.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	return st, conn
}

// isOpen goes by the log, which SQLite removes when the last connection closes.
func isOpen(path string) bool {
	_, err := os.Stat(path + "-wal")
	return err == nil
}

func TestIdleFileClosesAndOpensAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	synctest.Test(t, func(t *testing.T) {
		st, _ := created(t, path)
		for range 2 {
			if _, err := st.Head(t.Context()); err != nil || !isOpen(path) {
				t.Fatalf("open: %v, error %v", isOpen(path), err)
			}
			if time.Sleep(idleTime + time.Second); isOpen(path) {
				t.Fatal("the idle file is still open")
			}
		}
	})
}

func TestOnlyTheLastUsedFilesStayOpen(t *testing.T) {
	dir := t.TempDir()
	for i := range maxIdle + 3 {
		created(t, filepath.Join(dir, fmt.Sprint(i)))
	}
	if logs, _ := filepath.Glob(filepath.Join(dir, "*-wal")); len(logs) > maxIdle || isOpen(filepath.Join(dir, "0")) {
		t.Errorf("%d files are open", len(logs))
	}
}

func TestFileSwappedWhileIdleIsNoticed(t *testing.T) {
	for name, swap := range map[string]func(from, to string) error{
		"replaced": os.Rename,
		"overwritten": func(from, to string) error {
			data, err := os.ReadFile(from)
			if err != nil {
				return err
			}
			return os.WriteFile(to, data, 0o600)
		},
	} {
		dir := t.TempDir()
		st, conn := created(t, filepath.Join(dir, "a"))
		_, other := created(t, filepath.Join(dir, "b"))
		conn.closeIdle()
		other.closeIdle()
		if err := swap(other.path, conn.path); err != nil {
			t.Fatal(err)
		}
		if _, err := st.Head(t.Context()); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func TestPathThroughAPlainFileIsMissing(t *testing.T) {
	_, conn := created(t, filepath.Join(t.TempDir(), "file"))
	if _, err := store.New(New(filepath.Join(conn.path, "store.db"), false), false).Head(t.Context()); !errors.Is(err, store.ErrMissing) {
		t.Errorf("error %v", err)
	}
}
