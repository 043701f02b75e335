package chat

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// A Round is questions to one model that share its time-out. It is safe for concurrent use.
type Round struct {
	model    *Model
	deadline time.Time
	calls    atomic.Int64
}

// NewRound starts the time-out.
func (m *Model) NewRound() *Round {
	return &Round{model: m, deadline: time.Now().Add(m.options.Timeout)}
}

// Calls counts the questions that were sent, each once however often it was tried.
func (r *Round) Calls() int { return int(r.calls.Load()) }

// Ask returns the text of the model's answer. A refusal, and an answer that is empty or unfinished, are errors.
func (r *Round) Ask(ctx context.Context, request Request) (string, error) {
	timed, cancel := context.WithDeadline(ctx, r.deadline)
	defer cancel()
	text, err := r.askInTurn(timed, request)
	switch o := r.model.options; {
	case err == nil:
		return text, nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("the call ended before the model answered: %w", ctx.Err())
	case timed.Err() != nil:
		return "", fmt.Errorf("the model did not answer within %s (%s)", o.Timeout, o.TimeoutSetting)
	}
	return text, err
}

func (r *Round) askInTurn(ctx context.Context, request Request) (string, error) {
	select {
	case r.model.slots <- struct{}{}:
		defer func() { <-r.model.slots }()
	case <-ctx.Done():
	}
	if !time.Now().Before(r.deadline) {
		<-ctx.Done() // the timer that freed the slot can fire a moment before this one
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	r.calls.Add(1)
	return r.model.answer(ctx, request)
}
