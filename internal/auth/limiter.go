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

// A Limiter gives each token so many requests in a period, which refill evenly. It is safe for concurrent use.
type Limiter struct {
	count  int
	period time.Duration

	mu      sync.Mutex // guards the fields below
	buckets map[[sha256.Size]byte]*rate.Limiter
	swept   time.Time
}

// NewLimiter returns nil, which is no limit, unless count is positive.
func NewLimiter(count int, period time.Duration) *Limiter {
	if count <= 0 {
		return nil
	}
	return &Limiter{count: count, period: period, buckets: map[[sha256.Size]byte]*rate.Limiter{}}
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
		l.buckets[key] = rate.NewLimiter(rate.Limit(float64(l.count)/l.period.Seconds()), l.count)
	}
	reservation := l.buckets[key].ReserveN(now, 1)
	wait := int(math.Ceil(reservation.DelayFrom(now).Seconds()))
	if wait == 0 {
		return nil
	}
	reservation.CancelAt(now)
	return &api.Error{Code: api.Admission, RetryAfter: wait,
		Message: fmt.Sprintf("this token is over its limit of %d requests a minute; retry in %d s", l.count, wait)}
}

// sweep forgets, once a minute, the tokens whose bucket is full.
func (l *Limiter) sweep(now time.Time) {
	if now.Sub(l.swept) >= time.Minute {
		maps.DeleteFunc(l.buckets, func(_ [sha256.Size]byte, bucket *rate.Limiter) bool {
			return bucket.TokensAt(now) >= float64(l.count)
		})
		l.swept = now
	}
}
