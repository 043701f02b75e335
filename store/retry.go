package store

import (
	"context"
	"errors"
	"time"

	"github.com/sethvargo/go-retry"
)

// DefaultTimeout is how long a store tries a statement, unless WithTimeout says otherwise.
const DefaultTimeout = 20 * time.Second

// WithTimeout returns the same store, giving up on a database that does not answer after about d.
func (s *Store) WithTimeout(d time.Duration) *Store {
	copied := *s
	copied.timeout = d
	return &copied
}

// A retryPolicy bounds the attempts at one statement that is safe to repeat.
type retryPolicy struct {
	timeout time.Duration // of one attempt
	window  time.Duration // in which another may start
	// parallel is for one of several statements sent at once, which together may make their replies too large.
	parallel bool
}

// requestRetries is for the statement that a caller's request waits on. It retries only for a moment, so an outage is reported soon.
func (s *Store) requestRetries() retryPolicy {
	return retryPolicy{timeout: s.timeout / 2, window: s.timeout / 40}
}

// longWorkRetries is for one step of long work, which would be lost with it.
func (s *Store) longWorkRetries() retryPolicy {
	return retryPolicy{timeout: 2 * s.timeout, window: 3 * s.timeout}
}

type attempt func(context.Context) ([][]string, error)

// pauses double from about 15 ms to at most 2 s.
var pauses = retry.WithJitterPercent(33, retry.WithCappedDuration(1500*time.Millisecond, retry.NewExponential(15*time.Millisecond)))

// run makes at least one attempt, even if ctx has ended, and returns the last one's
// result: only that error says whether a write may have landed.
func (p retryPolicy) run(ctx context.Context, try attempt) ([][]string, error) {
	send := func() ([][]string, error) {
		ctx, cancel := context.WithTimeout(ctx, p.timeout)
		defer cancel()
		return try(ctx)
	}
	began, tries := time.Now(), 0
	rows, err := send()
	_ = retry.Do(ctx, pauses, func(context.Context) error {
		if tries++; tries > 1 {
			rows, err = send()
		}
		if p.final(err, tries) || time.Since(began) > p.window {
			return err
		}
		return retry.RetryableError(err)
	})
	return rows, err
}

// final reports whether err ends the attempts. A reply that is too large is retried for a few
// seconds, since the server's limit may be on the sum of all clients' replies.
func (p retryPolicy) final(err error, tries int) bool {
	const triesForRoom = 9
	if errors.Is(err, ErrReplyTooLarge) {
		return p.parallel || tries >= triesForRoom
	}
	return errors.Is(err, ErrRefused)
}

// retryWrite is only for a statement that does nothing when it arrives again, even late.
func (s *Store) retryWrite(ctx context.Context, sql string, args ...any) ([][]string, error) {
	return s.longWorkRetries().run(ctx, func(ctx context.Context) ([][]string, error) { return s.write(ctx, sql, args...) })
}

func (s *Store) retryRead(ctx context.Context, policy retryPolicy, sql string, args ...any) ([][]string, error) {
	return policy.run(ctx, func(ctx context.Context) ([][]string, error) { return s.read(ctx, sql, args...) })
}
