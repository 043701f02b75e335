package remote

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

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
	bucket      *rate.Limiter // nil until Restrict
	pausedUntil time.Time
}

// Restrict allows at most burst + perSecond*T requests in any T seconds. It never raises the rate.
func (l *Limiter) Restrict(perSecond float64, burst int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if limit := rate.Limit(perSecond); l.bucket == nil {
		l.bucket = rate.NewLimiter(limit, burst)
	} else if limit < l.bucket.Limit() {
		l.bucket.SetLimit(limit)
		l.bucket.SetBurst(burst)
	}
}

// Wait returns when a request may go. If that is past ctx's deadline, it fails at once.
func (l *Limiter) Wait(ctx context.Context) error {
	for {
		// A token is taken only after a pause, or all who waited it out would go at once.
		pause, bucket := l.state()
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if bucket != nil {
			token := bucket.Reserve()
			if err := sleep(ctx, token.Delay()); err != nil {
				token.Cancel()
				return err
			}
		}
		if pause, _ := l.state(); pause == 0 {
			return nil
		}
	}
}

func sleep(ctx context.Context, delay time.Duration) error {
	if deadline, ok := ctx.Deadline(); ok && delay > 0 && delay >= time.Until(deadline) {
		return fmt.Errorf("%w: its request limit allows no more for %v", store.ErrPassing, delay.Round(time.Millisecond))
	}
	if delay > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%w: %w", store.ErrPassing, ctx.Err())
	}
	return nil
}

// state returns what is left of a pause, and the bucket.
func (l *Limiter) state() (time.Duration, *rate.Limiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return max(0, time.Until(l.pausedUntil)), l.bucket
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
	} else if l.bucket != nil {
		pause = unstatedPause
	}
	if until := time.Now().Add(min(pause, longestPause)); until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
}
