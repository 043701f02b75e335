//go:build linux || darwin

package sqlite

import (
	"errors"
	"math"

	"golang.org/x/sys/unix"
)

// writable is true of a path that does not exist.
func writable(path string) bool {
	err := unix.Access(path, unix.W_OK)
	return !errors.Is(err, unix.EACCES) && !errors.Is(err, unix.EROFS) && !errors.Is(err, unix.EPERM)
}

// freeBytes is what this user may still put on the disk of path: nothing if it has no inode left.
func freeBytes(path string) uint64 {
	var disk unix.Statfs_t
	if unix.Statfs(path, &disk) != nil || disk.Blocks == 0 {
		return math.MaxUint64
	}
	blocks := disk.Bavail
	if unix.Geteuid() == 0 {
		blocks = disk.Bfree
	}
	if disk.Files > 0 && disk.Ffree == 0 {
		return 0
	}
	return blocks * uint64(disk.Bsize)
}

// largestFile is the process's limit on the size of a file.
func largestFile() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
