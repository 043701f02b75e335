//go:build linux || darwin

package hub

import (
	"io/fs"
	"syscall"
	"time"
)

// changedAt is the inode's change time, which no program can set back.
func changedAt(info fs.FileInfo) time.Time {
	at := changeTime(info.Sys().(*syscall.Stat_t))
	return time.Unix(at.Unix())
}

func inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
