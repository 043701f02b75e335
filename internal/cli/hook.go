package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/connect"
)

const (
	hookPatience      = 5 * time.Second
	maxHookInputBytes = 16 << 20
)

// hookCmd is run by Claude Code. Whatever goes wrong, it says so on stderr and succeeds, so the conversation goes on.
type hookCmd struct {
	SessionStart sessionStartCmd `cmd:"" help:"Print the project's context pack."`
	Stop         stopCmd         `cmd:"" help:"Now and then, ask the agent to save what it has learned."`
}

type hookFlags struct {
	SettingsFrom string `placeholder:"FILE" help:"The agent's file whose memweir entry has the settings."`
	agentFlag
}

type hookInput struct {
	Cwd            string `json:"cwd"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	StopHookActive bool   `json:"stop_hook_active"`
	TurnID         any    `json:"turn_id"` // only Codex sends it
}

// A hook returns what to print, or nil.
type hook func(context.Context, *invocation, hookInput) (any, error)

func (f hookFlags) run(ctx context.Context, in *invocation, work hook) error {
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	type result struct {
		output any
		err    error
	}
	done := make(chan result, 1)
	go func() { // A read of stdin cannot be cancelled.
		output, err := f.answer(ctx, *in, work)
		done <- result{output, err}
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		r.err = fmt.Errorf("gave up: %w", ctx.Err())
	}
	if r.err == nil && r.output != nil {
		r.err = json.NewEncoder(in.stdout).Encode(r.output)
	}
	if r.err != nil {
		in.note("memweir: hook: %v", r.err)
	}
	return nil
}

func (f hookFlags) answer(ctx context.Context, in invocation, work hook) (any, error) {
	var input hookInput
	if err := json.NewDecoder(io.LimitReader(in.stdin, maxHookInputBytes)).Decode(&input); err != nil && err != io.EOF {
		return nil, fmt.Errorf("stdin must be the hook's JSON: %w", err)
	}
	if f.SettingsFrom != "" {
		env, err := connect.EntryEnv(f.SettingsFrom, in.getenv)
		if err != nil {
			return nil, err
		}
		inherited := in.getenv
		in.getenv = func(name string) string { return cmp.Or(env[name], inherited(name)) }
	}
	return work(ctx, &in, input)
}
