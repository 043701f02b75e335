package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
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

func (p retryPolicy) run(ctx context.Context, try attempt) ([][]string, error) {
	const firstPause, longestPause = 20 * time.Millisecond, 2 * time.Second
	began := time.Now()
	for tries, pause := 1, firstPause; ; tries, pause = tries+1, min(2*pause, longestPause) {
		bounded, cancel := context.WithTimeout(ctx, p.timeout)
		rows, err := try(bounded)
		cancel()
		if err == nil || p.final(err, tries) || time.Since(began) > p.window || sleep(ctx, pause/2+rand.N(pause/2)) != nil {
			return rows, err
		}
	}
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

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
