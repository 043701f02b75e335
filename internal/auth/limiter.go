package auth

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/memweir/memweir/internal/api"
)

// A Limiter gives each token a minute's worth of requests, which refills evenly. It is safe for concurrent use.
type Limiter struct {
	perMinute int

	mu      sync.Mutex // guards the fields below
	buckets map[[sha256.Size]byte]*rate.Limiter
	swept   time.Time
}

// NewLimiter returns nil, which is no limit, unless perMinute is positive.
func NewLimiter(perMinute int) *Limiter {
	if perMinute <= 0 {
		return nil
	}
	return &Limiter{perMinute: perMinute, buckets: map[[sha256.Size]byte]*rate.Limiter{}}
}

// Take counts one request of the token, or refuses it at no charge and says how long to wait.
func (l *Limiter) Take(token string, now time.Time) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep(now)
	key := sha256.Sum256([]byte(token))
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Limit(l.perMinute)/60, l.perMinute)
	}
	reservation := l.buckets[key].ReserveN(now, 1)
	wait := int(math.Ceil(reservation.DelayFrom(now).Seconds()))
	if wait == 0 {
		return nil
	}
	reservation.CancelAt(now)
	return &api.Error{Code: api.Admission, RetryAfter: wait,
		Message: fmt.Sprintf("this token is over its limit of %d requests a minute; retry in %d s", l.perMinute, wait)}
}

// sweep forgets, once a minute, the tokens whose bucket is full. So only those of the last two minutes are kept.
func (l *Limiter) sweep(now time.Time) {
	if now.Sub(l.swept) >= time.Minute {
		maps.DeleteFunc(l.buckets, func(_ [sha256.Size]byte, bucket *rate.Limiter) bool {
			return bucket.TokensAt(now) >= float64(l.perMinute)
		})
		l.swept = now
	}
}
