package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/memweir/memweir/wasm/internal/sandbox"
)

var errSlowCompile = fmt.Errorf("the module did not compile within %s: make it smaller", sandbox.CompileTimeout)

// A helper is a process that holds one module. One goroutine uses it at a time.
type helper struct {
	process *sandbox.Process
	life    context.Context // ends when the process is told to, with the reason as its cause
	kill    context.CancelCauseFunc
	sha     string
	hooks   []string
	expiry  *time.Timer // runs while the helper is idle
}

// startHelper starts a process that lasts no longer than pool, and calls ended when it is gone.
func startHelper(pool context.Context, cacheDir string, ended func()) (*helper, error) {
	life, kill := context.WithCancelCause(pool)
	process, err := sandbox.Start(life, cacheDir, ended)
	if err != nil {
		kill(err)
		return nil, fmt.Errorf("start a process for the module: %w", err)
	}
	return &helper{process: process, life: life, kill: kill}, nil
}

func (h *helper) alive() bool { return h.life.Err() == nil && !h.process.Ended() }

func (h *helper) stop() {
	h.kill(nil)
	h.process.Close()
}

func (h *helper) load(sha string, code []byte) error {
	hooks, _, err := h.exchange(sandbox.Load, code, sandbox.CompileTimeout, errSlowCompile)
	h.sha, h.hooks = sha, strings.Fields(string(hooks))
	return err
}

func (h *helper) call(hook string, input []byte) Run {
	start := time.Now()
	output, log, err := h.exchange(hook, input, sandbox.Slowdown*callTimeout, ErrTimeout)
	run := Run{Log: strings.ToValidUTF8(string(log), ""), Took: time.Since(start), Err: err}
	if err == nil {
		run.Answer, run.Reason, run.Err = parseOutput(hook, output)
	}
	return run
}

// exchange makes one request. If the reply is late, it kills the process and returns late.
func (h *helper) exchange(kind string, body []byte, timeout time.Duration, late error) (reply, log []byte, err error) {
	deadline := time.AfterFunc(timeout, func() { h.kill(late) })
	reply, log, err = h.process.Exchange(kind, body)
	deadline.Stop()
	switch cause := context.Cause(h.life); {
	case err == nil:
		return reply, log, nil
	case errors.Is(cause, late):
		return nil, log, late
	case cause != nil:
		return nil, log, errClosed
	}
	return nil, log, errors.New(oneLine(err.Error()))
}

// oneLine makes an error fit to show, though it may quote names from the module.
func oneLine(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	return fmt.Sprintf("%.600s", strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text))
}
