package auth

import (
	"fmt"
	"testing"
	"time"
)

func TestLimiterForgetsOnlyTokensThatOweNothing(t *testing.T) {
	limiter, now := NewLimiter(1, time.Minute), time.Now()
	for i := range 1000 {
		_ = limiter.Take(fmt.Sprint(i), now)
	}
	_ = limiter.Take("busy", now.Add(time.Minute/2))
	if err := limiter.Take("busy", now.Add(time.Minute)); err == nil || len(limiter.buckets) != 1 {
		t.Errorf("%d tokens are kept, and the busy one got %v", len(limiter.buckets), err)
	}
}
