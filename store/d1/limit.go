package d1

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"sync"

	"github.com/memweir/memweir/store/internal/remote"
)

// Going over the REST API's limit blocks all of the user's API calls for five minutes.
const (
	windowRequests = 1200
	windowSeconds  = 300

	defaultPerSecond = 3.5
	minPerSecond     = 0.01
	// burstSeconds sizes the burst by the rate, so that processes which split the default split its burst too.
	burstSeconds = 28
)

var (
	apiPath = regexp.MustCompile(`/accounts/[^/]+/d1/database/[^/]+/?$`)
	// limiters holds the process's *remote.Limiter for the digest of each token.
	limiters sync.Map
)

func limiterFor(endpoint *url.URL, token string, perSecond float64) (*remote.Limiter, error) {
	if !apiPath.MatchString(endpoint.Path) {
		return &remote.Limiter{}, nil
	}
	if perSecond == 0 {
		perSecond = defaultPerSecond
	}
	if most := float64(windowRequests / windowSeconds); !(perSecond >= minPerSecond && perSecond <= most) {
		return nil, fmt.Errorf("D1's REST API takes from %v to %v requests a second, not %v; for more, use the gateway Worker", minPerSecond, most, perSecond)
	}
	perSecond = min(perSecond, float64(windowRequests-1)/windowSeconds)
	burst := max(1, int(min(perSecond*burstSeconds, windowRequests-perSecond*windowSeconds)))
	shared, _ := limiters.LoadOrStore(sha256.Sum256([]byte(token)), &remote.Limiter{})
	limiter := shared.(*remote.Limiter)
	limiter.Restrict(perSecond, burst)
	return limiter, nil
}
