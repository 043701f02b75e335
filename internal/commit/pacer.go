package commit

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/store"
)

const longestPause = time.Second

var afterFailures = retry.WithJitterPercent(33, retry.WithCappedDuration(longestPause*3/4, retry.NewExponential(15*time.Millisecond)))

// A pacer spaces out a queue's rounds: after a lost race so that workers take turns, and after an error with a back-off.
type pacer struct {
	losses   int    // races lost in a row
	failures uint64 // other failed rounds in a row
	// yields counts down the wins after which this worker still leaves room for others.
	yields int
}

// pause returns how long to wait after a round that took so long and ended with err.
func (p *pacer) pause(err error, took time.Duration) time.Duration {
	const yieldsAfterLoss = 4
	took = min(took, longestPause)
	switch {
	case err == nil || errors.Is(err, store.ErrRefused):
		p.losses, p.failures = 0, 0
		if p.yields == 0 {
			return 0
		}
		p.yields-- // going on at once, the winner would win every race
		return took + rand.N(took+1)
	case errors.Is(err, store.ErrStaleHead):
		p.losses, p.failures, p.yields = p.losses+1, 0, yieldsAfterLoss
		return rand.N(2*took/time.Duration(p.losses) + 1) // the longer it has waited, the sooner it tries
	}
	pause, _ := afterFailures(p.failures)
	p.failures++
	return pause
}
