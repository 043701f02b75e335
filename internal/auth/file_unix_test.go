//go:build unix

package auth

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestGuard(t *testing.T) {
	chmod := func(mode fs.FileMode) func(string) error {
		return func(path string) error { return os.Chmod(path, mode) }
	}
	chmodAbove := func(mode fs.FileMode) func(string) error {
		return func(path string) error { return os.Chmod(filepath.Dir(filepath.Dir(path)), mode) }
	}
	link := func(path string) error {
		must(0, os.Rename(path, path+".real"))
		return os.Symlink(path+".real", path)
	}
	pipe := func(path string) error {
		must(0, os.Remove(path))
		return unix.Mkfifo(path, 0o600)
	}
	for name, c := range map[string]struct {
		change          func(path string) error
		otherUser       int
		want, ifMounted string // the error on a writable and on a read-only mount
	}{
		"private":           {change: chmod(0o400)},
		"group can read":    {change: chmod(0o640), want: "chmod 600"},
		"others can write":  {change: chmod(0o602), want: "chmod 600"},
		"another user's":    {change: chmod(0o600), otherUser: 1, want: "chown"},
		"symbolic link":     {change: link, want: "symbolic link"},
		"named pipe":        {change: pipe, want: "not a regular file", ifMounted: "not a regular file"},
		"open directory":    {change: chmodAbove(0o777), want: "chmod go-w", ifMounted: "chmod go-w"},
		"sticky directory":  {change: chmodAbove(0o777 | fs.ModeSticky)},
		"umask 002 at home": {change: chmodAbove(0o775)},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "data", "tokens.json")
			must(Create(path, anyGrant))
			must(0, os.Chown(filepath.Dir(filepath.Dir(path)), -1, os.Getegid()))
			must(0, c.change(path))
			alwaysReadOnly := func(*os.File) bool { return true }
			wantOpen(t, guard{os.Geteuid() + c.otherUser, onReadOnlyMount}, path, c.want)
			wantOpen(t, guard{os.Geteuid() + c.otherUser, alwaysReadOnly}, path, c.ifMounted)
		})
	}
}

func wantOpen(t *testing.T, g guard, path, want string) {
	t.Helper()
	file, err := g.open(path)
	if err == nil {
		defer file.Close()
	}
	if err != nil && want == "" {
		t.Error(err)
	} else if want != "" {
		wantError(t, err, want)
	}
}

func TestALinkedDirectoryIsCheckedWhereItLeads(t *testing.T) {
	open, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(Create(filepath.Join(open, "data", "tokens.json"), anyGrant))
	must(0, os.Symlink(filepath.Join(open, "data"), link))
	must(Open(filepath.Join(link, "tokens.json"), nil))
	must(0, os.Chmod(open, 0o777))
	_, err := Open(filepath.Join(link, "tokens.json"), nil)
	wantError(t, err, open)
	_, err = Bootstrap(filepath.Join(link, "new.json"), filepath.Join(link, "token"), anyGrant)
	wantError(t, err, open)
}

func TestBootstrapKeepsItsFilesPrivate(t *testing.T) {
	path, tokenPath := newPath(t), write(t, newPath(t), "")
	must(0, os.Chmod(tokenPath, 0o644))
	must(Bootstrap(path, tokenPath, anyGrant))
	for _, path := range []string{path, tokenPath} {
		if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}
