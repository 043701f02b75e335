package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/internal/api"
)

// An unanswered is an attempt that got no answer from memweir.
type unanswered struct {
	cause      error
	sent       bool // the request may have reached it
	retryAfter int  // the seconds that a proxy asked for
}

func (u unanswered) Error() string { return u.cause.Error() }

// quickRetries ride out a hiccup, and still report a dead server within a second.
const quickRetries = 2

var pauses = retry.WithJitterPercent(30, retry.WithCappedDuration(2*time.Second, retry.NewExponential(100*time.Millisecond)))

// finalRefusals come after a look at the key's receipt, or would have met every attempt. So they show that none landed.
var finalRefusals = []api.Code{api.BadRequest, api.NotFound, api.KeyConflict, api.StateConflict, api.ProtectedFragment, api.ModuleFailed}

// unrepeatable are the writes that would make a second token, or report a revoked one as unknown.
var unrepeatable = []*api.Operation{api.CreateToken.Operation, api.RevokeToken.Operation}

// persist sends the request until it is answered, or that is no longer worth waiting for.
// An operation is safe to repeat if it only reads, has a key, or does nothing the second time. The others are in unrepeatable.
func (c *Client) persist(ctx context.Context, e exchange) error {
	a := attempts{keyed: e.key != "", once: slices.Contains(unrepeatable, e.op), retryTime: c.retryTime, deadline: time.Now().Add(c.retryTime)}
	err := retry.Do(ctx, a.pause, func(ctx context.Context) error {
		if a.last = c.attempt(ctx, e); a.last != nil && a.record() {
			return retry.RetryableError(a.last)
		}
		return a.last
	})
	if err == nil {
		return nil
	}
	if lost, isLost := errors.AsType[unanswered](a.last); ctx.Err() != nil {
		a.last = ctx.Err()
	} else if a.once && lost.sent {
		a.last = &api.Error{Code: api.StoreUnavailable, Message: fmt.Sprintf("no answer from the server at %s (%v); `memweir token list` shows whether it was done", c.base, a.last)}
	} else if isLost {
		a.last = &api.Error{Code: api.StoreUnavailable, Message: fmt.Sprintf("cannot reach the server at %s: %v", c.base, a.last)}
	}
	if a.mayHaveLanded {
		return api.OutcomeUnknown(fmt.Errorf("the outcome of the write is unknown (%s)", a.last.Error()), e.key)
	}
	return a.last
}

// attempts are the failures of one request so far.
type attempts struct {
	keyed     bool
	once      bool // it must not arrive twice
	retryTime time.Duration
	deadline  time.Time

	last          error
	unanswered    int
	mayHaveLanded bool
}

// record takes note of the last failure, and reports whether another attempt may do better.
func (a *attempts) record() (again bool) {
	lost, isLost := errors.AsType[unanswered](a.last)
	told := api.ErrorOf(a.last)
	if a.keyed && !a.mayHaveLanded && (lost.sent || told.Retry != "") {
		a.mayHaveLanded, a.deadline = true, time.Now().Add(a.retryTime)
	}
	switch {
	case told.Code == api.Admission:
		return true
	case a.once && lost.sent:
	case a.mayHaveLanded && slices.Contains(finalRefusals, told.Code):
		a.mayHaveLanded = false
	case a.mayHaveLanded: // What is in progress may be an earlier attempt.
		return isLost || told.Code.IsFault() || told.Code == api.InProgress || told.Code == api.ImportInProgress
	case isLost || told.Retry != "":
		a.unanswered++
		return a.unanswered <= quickRetries && !errors.Is(lost.cause, context.DeadlineExceeded) // A time-out is no hiccup.
	}
	return false
}

// pause is the back-off. It stops rather than wait beyond the deadline.
func (a *attempts) pause(retries uint64) (_ time.Duration, stop bool) {
	pause, _ := pauses(retries)
	lost, _ := errors.AsType[unanswered](a.last)
	pause = max(pause, time.Duration(max(lost.retryAfter, api.ErrorOf(a.last).RetryAfter))*time.Second)
	return pause, time.Now().Add(pause).After(a.deadline)
}
