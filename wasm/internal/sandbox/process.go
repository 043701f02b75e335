package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
)

var outOfMemory = regexp.MustCompile(`out of memory|cannot allocate|failed to allocate|VirtualAlloc|pthread_create failed`)

// A Process is the parent's end of a helper.
type Process struct {
	cmd      *exec.Cmd
	requests io.Writer
	pipe     *os.File
	replies  *bufio.Reader
	stderr   prefixBuffer  // read only after ended
	ended    chan struct{} // closed once the process is gone
}

// Start starts a helper, which is killed when ctx ends. Unless Start fails, it calls ended once the helper is gone.
func Start(ctx context.Context, cacheDir string, ended func()) (*Process, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.CommandContext(ctx, path, helperFlag, cacheDir), ended: make(chan struct{})}
	p.cmd.Args[0], p.cmd.Env, p.cmd.Stderr = "memweir", []string{}, &p.stderr
	release, err := p.start()
	if err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // Exchange reports how it ended
		release()
		close(p.ended)
		ended()
	}()
	return p, nil
}

// executable names the running program, on Linux even if its file has been replaced or removed.
func executable() (string, error) {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil && runtime.GOOS == "linux" {
		return self, nil
	}
	return os.Executable()
}

func (p *Process) start() (release func(), err error) {
	// StdoutPipe would close at the helper's exit, and lose what it logged last.
	pipe, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	p.cmd.Stdout, p.pipe, p.replies = stdout, pipe, bufio.NewReader(pipe)
	if p.requests, err = p.cmd.StdinPipe(); err == nil {
		release, err = startTied(p.cmd)
	}
	if err != nil {
		pipe.Close()
	}
	return release, err
}

// Close releases the pipe.
func (p *Process) Close() { p.pipe.Close() }

// Ended reports whether the process is gone.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Exchange sends a request, and waits for its reply or the helper's exit.
func (p *Process) Exchange(kind string, request []byte) (reply, log []byte, err error) {
	if err := writeFrame(p.requests, kind, request); err != nil {
		return nil, nil, p.exitError()
	}
	for {
		kind, body, err := readFrame(p.replies, maxOutputBytes)
		switch {
		case err != nil || kind == logFrame && len(log)+len(body) > maxLogBytes:
			return nil, log, p.exitError()
		case kind == logFrame:
			log = append(log, body...)
		case kind == replyFrame:
			return body, log, nil
		default:
			return nil, log, errors.New(string(body))
		}
	}
}

// exitError makes sure that a helper whose pipe broke is gone, and says why it went.
func (p *Process) exitError() error {
	_ = p.cmd.Process.Kill() // it has usually ended already
	<-p.ended
	if outOfMemory.Match(p.stderr) {
		return fmt.Errorf("the module needs more than the sandbox's %d MiB of memory: it is damaged, or declares huge tables or functions; build it again", maxProcessBytes>>20)
	}
	return fmt.Errorf("the module's process ended (%s) %s", p.cmd.ProcessState, p.stderr)
}

// A prefixBuffer keeps the start of what is written to it.
type prefixBuffer []byte

func (b *prefixBuffer) Write(data []byte) (int, error) {
	const keep = 1 << 10
	*b = append(*b, data[:min(len(data), keep-len(*b))]...)
	return len(data), nil
}
