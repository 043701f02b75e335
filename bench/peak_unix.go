//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB returns the most resident memory that a process has had.
func peakMB(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak / 1e6
}
