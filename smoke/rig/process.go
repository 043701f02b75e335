package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// patience bounds every wait. It allows for a download of the model.
const patience = 5 * time.Minute

// A Process is a program running in the background.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr capture
	exited         chan struct{}
	exit           error // set before exited is closed
}

// Start runs cmd in the background. The caller must Stop or Kill it.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.exit = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// State describes a process that has exited.
func (p *Process) State() *os.ProcessState { return p.cmd.ProcessState }

// Output is the standard output so far.
func (p *Process) Output() string { return p.stdout.String() }

// Log is the standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// AwaitOutput waits until the standard output holds text.
func (p *Process) AwaitOutput(text string) error { return p.await(&p.stdout, text) }

// AwaitLog waits until the standard error holds text.
func (p *Process) AwaitLog(text string) error { return p.await(&p.stderr, text) }

func (p *Process) await(stream *capture, text string) error {
	deadline := time.After(patience)
	for ended := false; !strings.Contains(stream.String(), text); {
		if ended {
			return p.failure(fmt.Errorf("never printed %q", text))
		}
		select {
		case <-p.exited:
			ended = true
		case <-deadline:
			ended = true
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// Terminate sends SIGTERM and does not wait.
func (p *Process) Terminate() error { return p.cmd.Process.Signal(syscall.SIGTERM) }

// Wait returns nil once the process has exited with status 0.
func (p *Process) Wait() error {
	select {
	case <-p.exited:
		return p.failure(p.exit)
	case <-time.After(patience):
		p.Kill()
		return p.failure(errors.New("did not exit"))
	}
}

// Stop sends SIGTERM and waits for a clean exit.
func (p *Process) Stop() error { return errors.Join(p.Terminate(), p.Wait()) }

// Kill sends SIGKILL and waits for the end. It may be called on a process that has ended.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it is gone already
	<-p.exited
}

func (p *Process) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w\n%s%s", p.cmd, err, p.Output(), p.Log())
}

// A capture can be read while a process writes to it.
type capture struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.Write(p)
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.String()
}
