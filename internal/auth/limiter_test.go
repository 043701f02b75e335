package auth

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
)

func TestALimiterAllowsABurstAndThenSaysHowLongToWait(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		perMinute, now := rapid.IntRange(1, 500).Draw(t, "rate"), time.Now()
		limiter := NewLimiter(perMinute, time.Minute)
		for i := range perMinute {
			if err := limiter.Take("a", now); err != nil {
				t.Fatalf("request %d: %v", i, err)
			}
		}
		refused, ok := errors.AsType[*api.Error](limiter.Take("a", now))
		if !ok || limiter.Take("b", now) != nil {
			t.Fatal("only the token that is over its limit must be refused")
		}
		then := now.Add(time.Duration(refused.RetryAfter) * time.Second)
		if limiter.Take("a", then.Add(-time.Second)) == nil || limiter.Take("a", then) != nil {
			t.Fatalf("Retry-After %d is not the first second that is allowed", refused.RetryAfter)
		}
	})
}
