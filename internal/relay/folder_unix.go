//go:build unix

package relay

import (
	"fmt"
	"os"
	"syscall"
)

// shortFolder does not go by TMPDIR, which an agent may give its hooks and not its servers.
func shortFolder(string) string { return fmt.Sprint("/tmp/memweir-", os.Geteuid()) }

func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return false
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && int(stat.Uid) == os.Geteuid()
}
