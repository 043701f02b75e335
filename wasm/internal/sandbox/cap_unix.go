//go:build unix && !darwin

package sandbox

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func capMemory() error {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_DATA, &limit)
	if err == nil {
		limit.Max = min(limit.Max, maxProcessBytes)
		limit.Cur = limit.Max
		err = unix.Setrlimit(unix.RLIMIT_DATA, &limit)
	}
	if err != nil {
		return fmt.Errorf("cap the memory: %w", err)
	}
	return nil
}
