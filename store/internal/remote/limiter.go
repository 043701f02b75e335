package remote

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/memweir/memweir/store"
)

const (
	// unstatedPause follows a 429 without Retry-After from a server with a known limit.
	unstatedPause = time.Second
	longestPause  = 10 * time.Minute
)

// A Limiter spaces requests out, first come first served. The zero Limiter holds
// them back only for as long as a server has asked.
type Limiter struct {
	mu          sync.Mutex    // guards the fields below
	interval    time.Duration // between requests, once a burst is spent
	lead        time.Duration // how far a burst may run ahead of that pace
	due         time.Time     // when the next request would go at that pace
	pausedUntil time.Time
}

// Restrict allows at most burst + perSecond*T requests in any T seconds. It never raises the rate.
func (l *Limiter) Restrict(perSecond float64, burst int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if interval := time.Duration(float64(time.Second) / perSecond); interval > l.interval {
		l.interval, l.lead = interval, time.Duration(burst-1)*interval
	}
}

// Wait returns when a request may go. If that is past ctx's deadline, it fails at once.
func (l *Limiter) Wait(ctx context.Context) error {
	for ctx.Err() == nil {
		delay, err := l.reserve(ctx)
		if err != nil || delay == 0 {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
			if !l.paused() {
				return nil
			}
		}
	}
	return fmt.Errorf("%w: %w", store.ErrPassing, ctx.Err())
}

func (l *Limiter) reserve(ctx context.Context) (time.Duration, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	delay := max(0, l.pausedUntil.Sub(now), l.due.Add(-l.lead).Sub(now))
	if deadline, ok := ctx.Deadline(); ok && delay > 0 && delay >= deadline.Sub(now) {
		return 0, fmt.Errorf("%w: its request limit allows no more for %v", store.ErrPassing, delay.Round(time.Millisecond))
	}
	l.due = now.Add(max(delay, l.due.Sub(now)) + l.interval)
	return delay, nil
}

func (l *Limiter) paused() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.pausedUntil)
}

// Pause holds every request back, those already waiting too, as a Retry-After header says.
func (l *Limiter) Pause(retryAfter string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var pause time.Duration
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(date)
	} else if l.interval > 0 {
		pause = unstatedPause
	}
	if until := time.Now().Add(min(pause, longestPause)); until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
}
