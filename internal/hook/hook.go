// Package hook answers the hooks of coding agents.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	timeout       = 5 * time.Second
	maxInputBytes = 16 << 20
)

// Input is what an agent sends a hook.
type Input struct {
	Cwd            string `json:"cwd"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	StopHookActive bool   `json:"stop_hook_active"`
	TurnID         any    `json:"turn_id"` // only Codex sends it
}

// Run reads the input, and prints what answer returns unless that is nil. It gives up after a few seconds, as the agent is waiting.
func Run(ctx context.Context, stdin io.Reader, stdout io.Writer, answer func(context.Context, Input) (any, error)) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output any
	done := make(chan error, 1)
	go func() { // A read of stdin cannot be cancelled.
		var input Input
		err := json.NewDecoder(io.LimitReader(stdin, maxInputBytes)).Decode(&input)
		if err != nil && !errors.Is(err, io.EOF) {
			done <- fmt.Errorf("stdin must be the hook's JSON: %w", err)
			return
		}
		output, err = answer(ctx, input)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil || output == nil {
			return err
		}
		return json.NewEncoder(stdout).Encode(output)
	case <-ctx.Done():
		return fmt.Errorf("gave up: %w", ctx.Err())
	}
}

// addContext is the output that gives the agent a text to read.
func addContext(event, text string) any {
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": text}}
}
