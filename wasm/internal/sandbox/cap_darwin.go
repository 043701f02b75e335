package sandbox

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// capMemory watches the resident size, because macOS has no limit that Go's heap reliably counts against.
func capMemory() error {
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			var usage unix.Rusage
			if unix.Getrusage(unix.RUSAGE_SELF, &usage) == nil && usage.Maxrss > maxProcessBytes {
				fmt.Fprintln(os.Stderr, "out of memory")
				os.Exit(1)
			}
		}
	}()
	return nil
}
