//go:build unix

package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// startTied starts a helper with a pipe that carries nothing. The kernel closes
// it however this process ends, and the helper then exits.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.ExtraFiles = []*os.File{theirs}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	return func() { ours.Close() }, nil
}

// confine is the helper's half of startTied, and caps its memory.
func confine() error {
	go func() {
		_, _ = os.NewFile(3, "lifeline").Read(make([]byte, 1)) // returns when the parent is gone
		os.Exit(1)
	}()
	if err := unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}); err != nil {
		return fmt.Errorf("turn off core dumps: %w", err)
	}
	return capMemory()
}

func onlyOursToWrite(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm()&0o022 == 0
}

// withLinearMemory gives an instance a mapping of its own. It starts as zeros,
// costs only the pages that are touched, and grows without a copy.
func withLinearMemory(ctx context.Context) (_ context.Context, free func()) {
	memory := &mapping{}
	return experimental.WithMemoryAllocator(ctx, memory), memory.unmap
}

type mapping struct{ pages []byte }

func (m *mapping) Allocate(_, _ uint64) experimental.LinearMemory {
	var err error
	if m.pages, err = unix.Mmap(-1, 0, maxMemoryBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE); err != nil {
		panic("out of memory: " + err.Error())
	}
	return m
}

func (m *mapping) Reallocate(size uint64) []byte {
	if size > maxMemoryBytes {
		return nil
	}
	return m.pages[:size]
}

// Free does nothing, because wazero calls it at proc_exit, while guest code is still on the stack.
func (*mapping) Free() {}

func (m *mapping) unmap() {
	if m.pages != nil {
		_ = unix.Munmap(m.pages) // fails only for a range that was never mapped
		m.pages = nil
	}
}
