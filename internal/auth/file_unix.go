//go:build unix

package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

func openTrusted(path string) (*os.File, error) {
	return guard{uid: os.Geteuid(), readOnly: onReadOnlyMount}.open(path)
}

// A guard opens a file that only one user can have written.
type guard struct {
	uid      int
	readOnly func(*os.File) bool
}

func (g guard) open(path string) (*os.File, error) {
	const flags = os.O_RDONLY | unix.O_NONBLOCK // a named pipe would block the open
	file, err := os.OpenFile(path, flags|unix.O_NOFOLLOW, 0)
	linked := errors.Is(err, unix.ELOOP)
	if linked {
		if !g.inReadOnlyDirectory(path) {
			return nil, errSymlink
		}
		file, err = os.OpenFile(path, flags, 0)
	}
	if err != nil {
		return nil, err
	}
	if err := g.check(file, linked); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (g guard) inReadOnlyDirectory(path string) bool {
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return false
	}
	defer directory.Close()
	return g.readOnly(directory)
}

// check asks the descriptor, so that the file it passes is the file that is read.
func (g guard) check(file *os.File, linked bool) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	switch owner, _ := ownerOf(info); {
	case !info.Mode().IsRegular():
		return errNotRegular
	case g.readOnly(file): // a container secret, whose owner, mode and links the platform chooses
	case linked:
		return errSymlink
	case owner != g.uid:
		return fmt.Errorf("it belongs to user %d, but memweir runs as user %d; run as its owner, or chown it", owner, g.uid)
	case info.Mode().Perm()&0o077 != 0:
		return fmt.Errorf("its mode %04o lets other users in; run chmod 600 on it", info.Mode().Perm())
	}
	return checkParents(file.Name())
}

// checkParents checks the directories above a path, both as spelt and with links resolved.
func checkParents(path string) error {
	spelt, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(spelt)
	if errors.Is(err, fs.ErrNotExist) { // about to be created
		resolved, err = filepath.EvalSymlinks(filepath.Dir(spelt))
		resolved = filepath.Join(resolved, filepath.Base(spelt))
	}
	if err != nil {
		return err
	}
	for _, path := range []string{resolved, spelt} {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if err := checkDirectory(filepath.Dir(path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkDirectory lets the process's own group write, as a umask of 002 leaves home directories.
func checkDirectory(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	mode := info.Mode()
	_, group := ownerOf(info)
	if mode&fs.ModeSticky == 0 && (mode&0o002 != 0 || mode&0o020 != 0 && group != os.Getegid()) {
		return fmt.Errorf("other users can write to the directory %s; run chmod go-w on it, or move the file", path)
	}
	return nil
}

func ownerOf(info fs.FileInfo) (uid, gid int) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return -1, -1
	}
	return int(stat.Uid), int(stat.Gid)
}

func onReadOnlyMount(file *os.File) bool {
	const readOnly = 1 // ST_RDONLY on Linux, MNT_RDONLY on macOS
	var stat unix.Statfs_t
	return unix.Fstatfs(int(file.Fd()), &stat) == nil && stat.Flags&readOnly != 0
}

// replace renames a file and makes the new name durable.
func replace(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	directory, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	_ = directory.Sync() // some network file systems cannot, and the rename has happened
	return directory.Close()
}
