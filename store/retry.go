package store

import (
	"context"
	"errors"
	"time"

	"github.com/sethvargo/go-retry"
)

// DefaultPatience is how long a store tries a statement, unless WithPatience says otherwise.
const DefaultPatience = 20 * time.Second

// WithPatience returns the same store, giving up on a database that does not answer after about d.
func (s *Store) WithPatience(d time.Duration) *Store {
	patient := *s
	patient.patience = d
	return &patient
}

// A retryPolicy bounds the attempts at one statement that is safe to repeat.
type retryPolicy struct {
	timeout time.Duration // of one attempt
	window  time.Duration // in which another may start
	// crowded is for one of several statements sent at once, which together may make their replies too large.
	crowded bool
}

// brief is for the statement that a caller's request waits on. It rides out a hiccup, and reports an outage soon.
func (s *Store) brief() retryPolicy {
	return retryPolicy{timeout: s.patience / 2, window: s.patience / 40}
}

// patient is for one step of long work, which would be lost with it.
func (s *Store) patient() retryPolicy {
	return retryPolicy{timeout: 2 * s.patience, window: 3 * s.patience}
}

type attempt func(context.Context) ([][]string, error)

// pauses double from about 15 ms to at most 2 s.
var pauses = retry.WithJitterPercent(33, retry.WithCappedDuration(1500*time.Millisecond, retry.NewExponential(15*time.Millisecond)))

// run returns the last attempt's result, also if ctx ends after it: only that error says whether a write may have landed.
func (p retryPolicy) run(ctx context.Context, try attempt) (rows [][]string, err error) {
	began, tries := time.Now(), 0
	ended := retry.Do(ctx, pauses, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, p.timeout)
		defer cancel()
		rows, err = try(ctx)
		if tries++; p.final(err, tries) || time.Since(began) > p.window {
			return err
		}
		return retry.RetryableError(err)
	})
	if ended != nil && tries == 0 {
		return nil, ctx.Err()
	}
	return rows, err
}

// final reports whether err ends the attempts. Other clients' replies get a few seconds to make room for ours.
func (p retryPolicy) final(err error, tries int) bool {
	const triesForRoom = 9
	if errors.Is(err, ErrReplyTooLarge) {
		return p.crowded || tries >= triesForRoom
	}
	return errors.Is(err, ErrRefused)
}

// persistWrite is only for a statement that does nothing when it arrives again, even late.
func (s *Store) persistWrite(ctx context.Context, sql string, args ...any) ([][]string, error) {
	return s.patient().run(ctx, func(ctx context.Context) ([][]string, error) { return s.write(ctx, sql, args...) })
}

func (s *Store) retryRead(ctx context.Context, policy retryPolicy, sql string, args ...any) ([][]string, error) {
	return policy.run(ctx, func(ctx context.Context) ([][]string, error) { return s.read(ctx, sql, args...) })
}
