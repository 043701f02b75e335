package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/internal/api"
)

// An unanswered is an attempt that got no answer from memweir.
type unanswered struct {
	cause error
	sent  bool // the request may have reached it
}

func (u unanswered) Error() string { return u.cause.Error() }

// quickRetries ride out a hiccup, and still report a dead server within a second.
const quickRetries = 2

var pauses = retry.WithJitterPercent(30, retry.WithCappedDuration(2*time.Second, retry.NewExponential(100*time.Millisecond)))

// persist sends the request until it is answered, or that is no longer worth waiting for.
// Every operation is safe to repeat: it only reads, has a key, or does nothing the second time.
func (c *Client) persist(ctx context.Context, e exchange) error {
	var last error
	doubtful, deadline := false, time.Now().Add(c.retryTime)
	backoff := func(retries uint64) (time.Duration, bool) {
		pause, _ := pauses(retries)
		told := api.ErrorOf(last)
		pause = max(pause, time.Duration(told.RetryAfter)*time.Second)
		return pause, time.Now().Add(pause).After(deadline) || retries >= quickRetries && !doubtful && told.Code != api.Admission
	}
	err := retry.Do(ctx, backoff, func(ctx context.Context) error {
		last = c.attempt(ctx, e)
		if last == nil {
			return nil
		}
		lost, isLost := errors.AsType[unanswered](last)
		told := api.ErrorOf(last)
		if !doubtful && e.key != "" && (lost.sent || told.Retry != "") {
			doubtful, deadline = true, time.Now().Add(c.retryTime)
		}
		if isLost || told.Retry != "" || told.Code == api.Admission || doubtful && (told.Code == api.InProgress || told.Code.IsFault()) {
			return retry.RetryableError(last)
		}
		// Any other answer to a repeat was given after a look at the key's receipt, unless it is about the token.
		doubtful = doubtful && (told.Code == api.BadToken || told.Code == api.StoreForbidden || told.Code == api.ImportInProgress)
		return last
	})
	if err == nil {
		return nil
	}
	if _, isLost := errors.AsType[unanswered](last); ctx.Err() != nil {
		last = ctx.Err()
	} else if isLost {
		last = &api.Error{Code: api.StoreUnavailable, Message: fmt.Sprintf("cannot reach the server at %s: %v", c.base, last)}
	}
	if doubtful {
		return api.OutcomeUnknown(fmt.Errorf("the outcome of the write is unknown (%s)", last.Error()), e.key)
	}
	return last
}
