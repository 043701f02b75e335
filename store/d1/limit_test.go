package d1

import (
	"math"
	"net/url"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
)

func TestStoresWithOneTokenTogetherStayInsideTheAPIsLimit(t *testing.T) {
	for _, perSecond := range []float64{0, 1, 3.9, 4} {
		synctest.Test(t, func(t *testing.T) {
			sent := floodThreeStores(t, perSecond)
			for i, last := range sent[windowRequests:] {
				if span := last.Sub(sent[i]); span < windowSeconds*time.Second {
					t.Fatalf("at %v a second, %d requests went in %v", perSecond, windowRequests+1, span)
				}
			}
			if span := sent[1100].Sub(sent[0]); perSecond == 0 && span > windowSeconds*time.Second {
				t.Errorf("the default took %v for 1,100 requests", span)
			}
		})
	}
}

func floodThreeStores(t *testing.T, perSecond float64) []time.Time {
	const each = 1000
	var stores sync.WaitGroup
	token, sent := uuid.NewString(), make([]time.Time, 3*each)
	for times := range slices.Chunk(sent, each) {
		limiter, err := limiterFor(API("account", uuid.NewString()), token, perSecond)
		if err != nil {
			t.Fatal(err)
		}
		stores.Go(func() {
			for i := range times {
				if err := limiter.Wait(t.Context()); err != nil {
					t.Error(err)
				}
				times[i] = time.Now()
			}
		})
	}
	stores.Wait()
	slices.SortFunc(sent, time.Time.Compare)
	return sent
}

func TestOnlyTheAPIRefusesARateOutsideItsLimit(t *testing.T) {
	for _, perSecond := range []float64{-1, 4.1, math.NaN(), math.Inf(1)} {
		_, apiErr := limiterFor(API("a", "b"), "token", perSecond)
		_, gatewayErr := limiterFor(&url.URL{Scheme: "https", Host: "gateway.invalid"}, "token", perSecond)
		if apiErr == nil || gatewayErr != nil {
			t.Errorf("%v: the API's error is %v, the gateway's %v", perSecond, apiErr, gatewayErr)
		}
	}
}
