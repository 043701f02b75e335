package wire

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"net/http"
	"sync"
	"time"
)

// A Limiter gives each token a minute's worth of requests, which refills evenly. It is safe for concurrent use.
type Limiter struct {
	perMinute int

	mu     sync.Mutex
	fullAt map[[sha256.Size]byte]time.Time // when each token has its whole allowance again
	swept  time.Time
}

// NewLimiter returns nil, which is no limit, unless perMinute is positive.
func NewLimiter(perMinute int) *Limiter {
	if perMinute <= 0 {
		return nil
	}
	return &Limiter{perMinute: perMinute, fullAt: map[[sha256.Size]byte]time.Time{}}
}

// sweep forgets, once a minute, the tokens that owe nothing. So only those of the last two minutes are kept.
func (l *Limiter) sweep(now time.Time) {
	if now.Sub(l.swept) >= time.Minute {
		maps.DeleteFunc(l.fullAt, func(_ [sha256.Size]byte, full time.Time) bool { return !full.After(now) })
		l.swept = now
	}
}

// take charges nothing for a request that it refuses.
func (l *Limiter) take(token string, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep(now)
	key := sha256.Sum256([]byte(token))
	debt := max(0, l.fullAt[key].Sub(now)) + time.Minute/time.Duration(l.perMinute)
	if debt <= time.Minute {
		l.fullAt[key] = now.Add(debt)
		return nil
	}
	wait := int(math.Ceil((debt - time.Minute).Seconds()))
	return &Error{HTTPStatus: http.StatusTooManyRequests, Code: "admission", RetryAfter: wait,
		Message: fmt.Sprintf("this token is over its limit of %d requests a minute; retry in %d s", l.perMinute, wait)}
}
