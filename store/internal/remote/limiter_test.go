package remote

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/store"
)

func TestPauseHoldsBackThoseAlreadyWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limiter Limiter
		var waiters sync.WaitGroup
		limiter.Restrict(1, 1)
		began := time.Now()
		_ = limiter.Wait(t.Context())
		for range 5 {
			waiters.Go(func() {
				if err := limiter.Wait(t.Context()); err != nil || time.Since(began) < time.Minute {
					t.Errorf("went after %v, error %v", time.Since(began), err)
				}
			})
		}
		synctest.Wait()
		limiter.Pause("60")
		waiters.Wait()
	})
}

func TestPauseReadsRetryAfter(t *testing.T) {
	date := time.Date(2000, 1, 1, 0, 0, 30, 0, time.UTC).Format(http.TimeFormat) // 30 s into synctest's time
	for header, want := range map[string]time.Duration{"7": 7 * time.Second, date: 30 * time.Second, "": unstatedPause, "-1": unstatedPause, "999999": longestPause} {
		synctest.Test(t, func(t *testing.T) {
			var limiter Limiter
			limiter.Restrict(1, 10)
			began := time.Now()
			limiter.Pause(header)
			if err := limiter.Wait(t.Context()); err != nil || time.Since(began) != want {
				t.Errorf("%q: went after %v, error %v", header, time.Since(began), err)
			}
		})
	}
}

func TestAWaitPastTheDeadlineFailsAtOnceAndTakesNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limiter Limiter
		limiter.Restrict(0.1, 1)
		began := time.Now()
		_ = limiter.Wait(t.Context())
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		if err := limiter.Wait(ctx); !errors.Is(err, store.ErrPassing) || time.Since(began) != 0 {
			t.Errorf("error %v after %v", err, time.Since(began))
		}
		if err := limiter.Wait(t.Context()); err != nil || time.Since(began) != 10*time.Second {
			t.Errorf("the next went after %v, error %v", time.Since(began), err)
		}
	})
}

func TestThoseWhoWaitedOutAPauseKeepToTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limiter Limiter
		var waiters sync.WaitGroup
		limiter.Restrict(1, 2)
		began := time.Now()
		limiter.Pause("60")
		for range 5 {
			waiters.Go(func() { _ = limiter.Wait(t.Context()) })
		}
		if waiters.Wait(); time.Since(began) != 63*time.Second {
			t.Errorf("the last went after %v", time.Since(began))
		}
	})
}
