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

// How long each hook may keep the agent waiting.
const (
	Timeout        = 5 * time.Second
	RecallTimeout  = 3 * time.Second
	ObserveTimeout = 2 * time.Second
)

const maxInputBytes = 16 << 20

// Input is what an agent sends a hook.
type Input struct {
	Event          string `json:"hook_event_name"`
	Cwd            string `json:"cwd"`
	SessionID      string `json:"session_id"`
	Subagent       string `json:"agent_id"`
	TranscriptPath string `json:"transcript_path"`
	StopHookActive bool   `json:"stop_hook_active"`
	TurnID         any    `json:"turn_id"` // only Codex sends it
	// Source says why a conversation starts, or who wrote a prompt.
	Source string `json:"source"`
	Prompt string `json:"prompt"`

	Tool        string `json:"tool_name"`
	ToolUseID   string `json:"tool_use_id"`
	ToolInput   any    `json:"tool_input"`
	Response    any    `json:"tool_response"`
	Error       any    `json:"error"`
	Interrupted bool   `json:"is_interrupt"`
}

// Run reads the input, and prints what answer returns unless that is nil. It gives up after the timeout, and makes an error of a panic.
func Run(ctx context.Context, timeout time.Duration, stdin io.Reader, stdout io.Writer, answer func(context.Context, Input) (any, error)) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output any
	done := make(chan error, 1)
	go func() { // A read of stdin cannot be cancelled.
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("panic: %v", cause)
			}
		}()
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

// field follows keys into decoded JSON, and returns the zero value where that has another shape.
func field[T any](value any, keys ...string) T {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	found, _ := value.(T)
	return found
}
